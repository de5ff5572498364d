#include "setup/boundary_kinds.hpp"

#include <algorithm>
#include <array>

#include "boundary/link.hpp"

namespace ostro {

std::span<const BoundaryKind> boundary_kinds() {
  static const std::vector<BoundaryKind> kinds{
      {.type = BoundaryType::wall,
       .name = "wall",
       .suits_face = true,
       .rule = LinkRule::interpolated_wall,
       .prescribed = Prescribed::velocity,
       .further_keys = {"wall_model", "roughness"}},
      {.type = BoundaryType::slip, .name = "slip", .suits_face = true, .rule = LinkRule::specular},
      {.type = BoundaryType::periodic, .name = "periodic", .suits_face = true},
      {.type = BoundaryType::velocity,
       .name = "velocity",
       .suits_face = true,
       .suits_opening = true,
       .rule = LinkRule::velocity,
       .prescribed = Prescribed::velocity,
       .further_keys = {"profile", "turbulence"}},
      {.type = BoundaryType::flow_rate,
       .name = "flow_rate",
       .suits_opening = true,
       .rule = LinkRule::velocity,
       .prescribed = Prescribed::flow_rate,
       .further_keys = {"profile", "turbulence"}},
      {.type = BoundaryType::pressure,
       .name = "pressure",
       .suits_face = true,
       .suits_opening = true,
       .rule = LinkRule::pressure,
       .prescribed = Prescribed::pressure},
      {.type = BoundaryType::outflow,
       .name = "outflow",
       .suits_face = true,
       .rule = LinkRule::pressure,
       .prescribed = Prescribed::pressure,
       .further_keys = {"sponge"},
       .is_outflow = true},
      {.type = BoundaryType::far_field,
       .name = "far_field",
       .suits_face = true,
       .rule = LinkRule::far_field,
       .prescribed = Prescribed::velocity},
  };
  return kinds;
}

bool BoundaryKind::is_wall() const { return rule == LinkRule::interpolated_wall; }
bool BoundaryKind::is_slip() const { return rule == LinkRule::specular; }
bool BoundaryKind::is_inlet() const { return rule == LinkRule::velocity; }
bool BoundaryKind::holds_pressure() const { return rule == LinkRule::pressure; }
bool BoundaryKind::is_far_field() const { return rule == LinkRule::far_field; }

std::string_view BoundaryKind::value_key() const {
  constexpr std::array keys{"", "velocity", "flow_rate", "pressure"};
  return keys.at(std::size_t(prescribed));
}

bool BoundaryKind::takes_key(std::string_view key) const {
  if (key == "scale" || key == "ramp" || key == "repeat") return prescribed != Prescribed::nothing;
  if (key == "temperature" || key == "heat_flux" || key == "species") return !is_periodic();
  return key == value_key() || std::ranges::find(further_keys, key) != further_keys.end();
}

const BoundaryKind& kind_of(BoundaryType type) {
  return *std::ranges::find(boundary_kinds(), type, &BoundaryKind::type);
}

const BoundaryKind* boundary_kind_named(std::string_view name) {
  for (const BoundaryKind& kind : boundary_kinds()) {
    if (name == kind.name) return &kind;
  }
  return nullptr;
}

std::string boundary_names(BoundaryPlace place, std::string_view key) {
  std::string names;
  for (const BoundaryKind& kind : boundary_kinds()) {
    if (!kind.suits(place) || (!key.empty() && !kind.takes_key(key))) continue;
    if (!names.empty()) names += ' ';
    names += kind.name;
  }
  return names;
}

}  // namespace ostro
