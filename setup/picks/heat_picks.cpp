#include "setup/picks/heat_picks.hpp"

#include <fmt/format.h>

#include "setup/estimate/prescribed.hpp"
#include "setup/estimate/scalar_inputs.hpp"

namespace ostro {
namespace {

/// The mean by area of the temperatures that the chosen surfaces hold. It is not set if none holds one.
std::optional<double> mean_held_temperature(const Case& flow, bool (*is_chosen)(const ScalarSurface&)) {
  double mean = 0, area = 0;
  for (const ScalarSurface& surface : scalar_surfaces(flow)) {
    const std::optional<Expression>& held = surface.conditions->temperature;
    if (!held || !is_chosen(surface)) continue;
    const ValueRange range = range_on(flow, surface, *held);
    area += surface.area;
    mean += ((held->uses_time() ? range.middle() : range.mean) - mean) * (surface.area / area);
  }
  return area > 0 ? std::optional(mean) : std::nullopt;
}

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

  const auto walls = mean_held_temperature(flow, [](const ScalarSurface& /*surface*/) { return true; });
  // A lone hot body would leave the fluid around it far from the walls' mean for long.
  const auto holds_one = [](const Face& face) { return face.scalars.temperature.has_value(); };
  const auto is_held = [](const Body& body) { return body.scalars.temperature.has_value(); };
  const auto held =
      std::ranges::count_if(flow.faces, holds_one) + std::ranges::count_if(flow.bodies, is_held);
  if (walls && !any_boundary(flow, &BoundaryKind::is_port) && held > 1)
    return {*walls, "the mean of the walls'"};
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
