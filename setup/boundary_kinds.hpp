// The kinds of boundary that a face or an opening can be. The rest of the program asks a kind for its traits,
// and never which kind it is. To add one, give it an enumerator here and a row in boundary_kinds.cpp.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace ostro {

enum class LinkRule : std::uint8_t;  // See boundary/link.hpp.

enum class BoundaryType { wall, slip, periodic, velocity, flow_rate, pressure, outflow, far_field };

/// The value of a face or an opening that drives its links.
enum class Prescribed { nothing, velocity, flow_rate, pressure };

/// Where a boundary lies: on a face of the domain, or on an opening in a surface.
enum class BoundaryPlace { face, opening };

struct BoundaryKind {
  BoundaryType type;
  const char* name;  ///< The word for it in a case file.
  bool suits_face = false, suits_opening = false;
  std::optional<LinkRule> rule;  ///< Not set if links wrap round to the opposite face.
  Prescribed prescribed = Prescribed::nothing;
  /// The keys that it takes besides its prescribed value and that value's `scale`, `ramp` and `repeat`.
  std::vector<std::string_view> further_keys;
  /// Whether wakes may leave through it. It then absorbs sound by default, and remembers the mean outflow.
  bool is_outflow = false;

  [[nodiscard]] bool is_periodic() const { return !rule; }
  /// Whether the fluid sticks to it. It may slide along itself.
  [[nodiscard]] bool is_wall() const;
  /// Whether the fluid slides along it without friction, as along a plane of symmetry.
  [[nodiscard]] bool is_slip() const;
  /// Whether it prescribes the flow through it, whichever way that goes.
  [[nodiscard]] bool is_inlet() const;
  [[nodiscard]] bool holds_pressure() const;
  /// Whether an undisturbed stream at a gauge pressure of 0 lies beyond it. Fluid may enter or leave
  /// anywhere.
  [[nodiscard]] bool is_far_field() const;
  /// Whether its value is a flow, which it prescribes or which passes beyond it.
  [[nodiscard]] bool brings_flow() const { return is_inlet() || is_far_field(); }
  /// Whether it lets out whatever arrives, and so fixes the level of the pressure.
  [[nodiscard]] bool is_open() const { return holds_pressure() || is_far_field(); }
  /// Whether fluid may cross it. A port's flow rate and pressure are reported.
  [[nodiscard]] bool is_port() const { return is_inlet() || is_open(); }
  [[nodiscard]] bool is_impermeable() const { return is_wall() || is_slip(); }

  [[nodiscard]] bool suits(BoundaryPlace place) const {
    return place == BoundaryPlace::face ? suits_face : suits_opening;
  }
  /// The case key of its prescribed value. It is empty if there is none.
  [[nodiscard]] std::string_view value_key() const;
  [[nodiscard]] bool takes_key(std::string_view key) const;
};

/// All kinds, in the order in which messages list them.
std::span<const BoundaryKind> boundary_kinds();
const BoundaryKind& kind_of(BoundaryType type);
/// Null if no kind has this name.
const BoundaryKind* boundary_kind_named(std::string_view name);

/// The names of the kinds that suit the place, with spaces between them. Given a key, only the kinds that
/// take it are named.
std::string boundary_names(BoundaryPlace place, std::string_view key = {});

}  // namespace ostro
