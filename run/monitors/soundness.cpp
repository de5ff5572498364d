#include "run/monitors/soundness.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace ostro {

bool is_sound(const FlowTotals& totals, const Units& units) {
  // A robust collision may hold a runaway flow near the speed of sound, 0.577 cells a step.
  return totals.max_speed < 0.5 * units.velocity() && std::isfinite(totals.density_variation);
}

double port_density_range(const Units& units, const FlowTotals& totals, const std::vector<PortFlow>& ports) {
  if (ports.empty()) return 0;
  const auto [lowest, highest] = std::ranges::minmax_element(ports, {}, &PortFlow::pressure);
  const double range = 3 * (highest->pressure - lowest->pressure) / units.stress();
  // A hydrostatic pressure is among the ports' pressures, but not on the lattice.
  return units.gravity != Vec3{} ? std::min(range, totals.density_variation) : range;
}

std::vector<std::string> accuracy_warnings(const Case& flow, const Scaling& scaling, const FlowTotals& totals,
                                           const std::vector<PortFlow>& ports) {
  const Units& units = scaling.units;
  // Density differences go with the square of the time step.
  const auto remedy = [&](double variation, double wanted) {
    return time_step_remedy(flow, scaling, units.time_step * std::sqrt(wanted / variation));
  };
  const auto [lowest, highest] = std::ranges::minmax_element(ports, {}, &PortFlow::pressure);
  const double drop = port_density_range(units, totals, ports);

  std::vector<std::string> warnings;
  if (drop > 0.03) {
    warnings.push_back(
        fmt::format("density variation: the lattice density falls by {:.2g} % from {} to {}, where a "
                    "liquid's would not. That "
                    "can spoil the pressure drop and delays every change of the flow; {}",
                    100 * drop, highest->name, lowest->name, remedy(drop, 0.01)));
  } else if (totals.density_variation > 0.1) {
    // The limit is wide because the corners of a moving wall are singular.
    warnings.push_back(fmt::format(
        "density variation: the lattice density varies by {:.3g} % across the flow, so it is far from "
        "incompressible and pressures and forces may be off; {}",
        100 * totals.density_variation, remedy(totals.density_variation, 0.03)));
  }
  const bool pressure_is_set = any_boundary(flow, &BoundaryKind::is_open);
  if (!pressure_is_set && std::abs(totals.mass_drift) > 1e-3) {
    const char* cure =
        !ports.empty() ? "the inflows and outflows do not balance: set the type of one to pressure"
        : flow.numerics.precision == "fp16" ? "set numerics.precision to fp32"
                                            : "a body's velocity pumps fluid through its surface";
    warnings.push_back(
        fmt::format("mass drift: the fluid's mass has changed by {:+.2g} %, which shifts every "
                    "pressure by {:.3g} Pa; {}",
                    100 * totals.mass_drift, totals.mass_drift / 3 * units.stress(), cure));
  }
  return warnings;
}

}  // namespace ostro
