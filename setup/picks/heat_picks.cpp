#include "setup/picks/heat_picks.hpp"

#include <fmt/format.h>

#include "setup/estimate/flow_estimate.hpp"
#include "setup/estimate/prescribed.hpp"
#include "setup/estimate/scalar_inputs.hpp"

namespace ostro {
namespace {

// A port's pressure is that of still fluid at the reference temperature. So between two open ports any other
// choice than the surroundings' temperature would make a chimney of the domain.
std::pair<double, const char*> usual_reference_temperature(const Case& flow, const Heat& heat) {
  const auto is_open = [](const ScalarSurface& surface) {
    return surface.is_port() && surface.kind->is_open();
  };
  const auto is_inlet = [](const ScalarSurface& surface) {
    return surface.is_port() && surface.kind->is_inlet();
  };
  if (const auto outside = mean_held_temperature(flow, is_open))
    return {*outside, "that of the fluid beyond the ports"};
  const auto inflow = mean_held_temperature(flow, is_inlet);
  if (inflow && std::ranges::count_if(scalar_surfaces(flow), is_open) < 2)
    return {*inflow, "that of the inflow"};

  // In a closed box the reference only shifts the pressure, and the fluid's mean keeps that small. A single
  // wall would leave the fluid far from its own temperature for long.
  const auto sets_heat = [](const ScalarSurface& surface) {
    return surface.conditions->temperature || surface.conditions->heat_flux ||
           (surface.body != nullptr && surface.body->power);
  };
  const auto walls = mean_held_temperature(flow, [](const ScalarSurface& /*surface*/) { return true; });
  if (walls && !any_boundary(flow, &BoundaryKind::is_port) &&
      std::ranges::count_if(scalar_surfaces(flow), sets_heat) > 1) {
    const double rise = heat.is_buoyant() ? estimate_flow(flow).buoyancy.mean_temperature - *walls : 0;
    return {*walls + round_to_digits(rise, 2),
            rise == 0 ? "the mean of the walls'" : "the fluid's expected mean"};
  }
  return {range_in_domain(flow, heat.initial).mean, "the initial temperature"};
}

}  // namespace

void pick_reference_temperature(Case& flow) {
  Heat& heat = flow.heat.value();
  const auto [temperature, reason] = usual_reference_temperature(flow, heat);
  heat.reference = round_to_digits(temperature, 9);
  flow.numerics.setup_picks.push_back({"heat.reference", fmt::format("{}", heat.reference), reason});
}

void pick_steady_solids(Case& flow, bool seeks_settled_state) {
  if (std::ranges::none_of(flow.bodies, [](const Body& body) { return body.material.has_value(); })) return;
  const bool varies =
      std::ranges::any_of(scalar_drives(flow, 0), [](const auto& drive) { return drive.first->uses_time(); });
  const bool is_steady = seeks_settled_state && !varies && has_heat_sink(flow);
  flow.heat.value().has_steady_solids = is_steady;
  flow.numerics.setup_picks.push_back(
      {"heat.solids", is_steady ? "steady" : "transient",
       is_steady              ? "the run seeks a settled state, so it skips the solids' slow warming"
       : !seeks_settled_state ? "the run lasts a stated time"
       : varies               ? "the heating varies in time"
                              : "no heat can leave, so the solids' capacities decide the final state"});
}

}  // namespace ostro
