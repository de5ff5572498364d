// The printed lines on heat.
#include <fmt/format.h>

#include "run/heat/heat_results.hpp"
#include "run/transport/scalar_text.hpp"

namespace ostro {
namespace {

std::string place_of_hottest(const ScalarResults& heat, int dimensions) {
  const auto position =
      std::ranges::find(heat.details, ResultPath{"heat", "hottest", "position"}, &ScalarDetail::path);
  const std::string owner =
      heat.text({"heat", "hottest", "body"}) + heat.text({"heat", "hottest", "boundary"});
  return fmt::format(" at {} m, {}", format_vector(std::get<Vec3>(position->value), dimensions),
                     owner.empty() ? "in the fluid" : "on " + owner);
}

void add_heated_surface(ScalarRows& rows, const ScalarResults& heat, const BoundaryState& surface,
                        bool is_3d) {
  const ResultPath owner{surface.group(), surface.name};
  const std::string watts = is_3d ? " W" : " W/m";
  const auto at = [&](const ResultPath& keys) { return below(owner, keys); };
  std::vector<PrintedResult> parts{{"heat flow", at({"heat_flow"}), watts}};
  if (surface.flow_into_solids != 0) parts.push_back({"into solids", at({"heat_flow_into_solids"}), watts});
  const char* where = surface.conducts ? "temperature" : "surface_temperature";
  if (!surface.holds_value) {
    parts.push_back({"temperature", at({where, "mean"}), " K"});
    parts.push_back({"at most", at({where, "max"}), " K"});
  }
  rows.add(surface.name, parts);
  if (std::isfinite(heat.number(at({"thermal_resistance"}))))
    rows.add("", {{"thermal resistance", at({"thermal_resistance"}),
                   fmt::format(" {} to {}, at {:.6g} K", is_3d ? "K/W" : "K m/W",
                               heat.text({"heat", "ambient_is"}), heat.number({"heat", "ambient"}))}});
  // A body that only passes heat on has a net flow of next to nothing, and no Nusselt number worth a line.
  if (!std::isfinite(heat.number(at({"nusselt"}))) ||
      (surface.conducts && std::abs(heat.number(at({"nusselt"}))) < 0.01))
    return;
  const auto stated = [&](const std::string& key, const char* unit) {
    return fmt::format("{:.5g} {} ({})", heat.number(at({"nusselt_basis", key})), unit,
                       heat.text(at({"nusselt_basis", key + "_is"})));
  };
  rows.add("", {{"Nusselt", at({"nusselt"})}, {"h", at({"heat_transfer_coefficient"}), " W/(m^2 K)"}});
  rows.add_remark("on " + stated("length", "m") + " and " + stated("temperature_difference", "K"));
}

}  // namespace

void add_heat_rows(std::vector<TableRow>& rows, const ScalarResults& heat, const Summary& summary) {
  const int dimensions = summary.domain.dimensions;
  const bool is_3d = dimensions == 3;
  ScalarRows own(rows, heat, summary);
  own.add("heat", {{"the fluid's mean", {"heat", "mean"}, " K"},
                   {"lowest", {"heat", "min"}, " K"},
                   {"highest", {"heat", "max"}, " K"}});
  own.add("",
          {{"hottest point", {"heat", "hottest", "temperature"}, " K" + place_of_hottest(heat, dimensions)}});
  own.add_balance(is_3d ? " J" : " J/m", is_3d ? " W" : " W/m");
  if (heat.text({"heat", "solids"}) == "steady")
    own.add_remark(fmt::format(
        "the solids were given {:.4g} {} to skip their slow warming, so only the settled state is "
        "physical",
        heat.state.balance.skipped, is_3d ? "J" : "J/m"));
  for (const BoundaryState& boundary : heat.state.boundaries) {
    const ResultPath flow{boundary.group(), boundary.name, "heat_flow"};
    if (heat.quantity(flow) == nullptr) continue;
    if (!boundary.is_port) {
      add_heated_surface(own, heat, boundary, is_3d);
    } else {
      own.add(boundary.name, {{"temperature", {"boundaries", boundary.name, "temperature"}, " K"},
                              {"heat flow", flow, is_3d ? " W" : " W/m"}});
    }
  }
}

}  // namespace ostro
