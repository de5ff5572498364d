#include "io/output/loop/monitors.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numbers>

namespace ostro {
namespace {

/// Sampled at both ends and at multiples of the golden ratio between, which fall in step with no period.
bool stays_constant(const std::function<double(double)>& signal, double from, double to, double tolerance) {
  const double last = signal(to);
  for (int sample = 0; sample < 32; ++sample) {
    const double time = from + (to - from) * std::fmod(sample * std::numbers::phi, 1.0);
    if (std::abs(signal(time) - last) > tolerance * std::abs(last)) return false;
  }
  return true;
}

}  // namespace

bool is_sound(const FlowTotals& totals, const Units& units) {
  // A robust collision may hold a runaway flow near the speed of sound, 0.577 cells a step.
  return totals.max_speed < 0.5 * units.velocity() && std::isfinite(totals.density_variation);
}

bool has_constant_drive(const Case& flow, double from, double to, double tolerance) {
  bool constant = true;
  const auto examine = [&](const Expression& value, Vec3 position) {
    if (!value.uses_time()) return;
    try {
      constant =
          constant && stays_constant([&](double time) { return value(position, time); }, from, to, tolerance);
    } catch (const Error&) {  // The formula has no value at this point, so the point says nothing.
    }
  };
  const auto examine_boundary = [&](const auto& boundary, Vec3 position) {
    for (const Expression& component : boundary.velocity) examine(component, position);
    examine(boundary.pressure, position);
    constant = constant && stays_constant(std::cref(boundary.waveform), from, to, tolerance);
  };

  // A point on no plane of symmetry.
  const Vec3 size = flow.domain.spacing * to_real(flow.domain.cells);
  const Vec3 inside = flow.domain.origin + Vec3{0.43 * size.x, 0.41 * size.y, 0.47 * size.z};
  for (const Expression& component : flow.acceleration) examine(component, inside);
  for (int face = 0; face < 2 * flow.domain.dimensions; ++face) {
    Vec3 position = inside;
    position[face / 2] = flow.domain.origin[face / 2] + (face % 2) * size[face / 2];
    examine_boundary(flow.faces[face], position);
  }
  for (const Opening& opening : flow.openings) {
    examine_boundary(opening, opening.center);
    examine(opening.flow_rate, opening.center);
  }
  return constant;
}

std::vector<std::string> accuracy_warnings(const Case& flow, const Scaling& scaling, const FlowTotals& totals,
                                           const std::vector<PortFlow>& ports) {
  const Units& units = scaling.units;
  // Density differences go with the square of the time step.
  const auto remedy = [&](double variation, double wanted) {
    return time_step_remedy(flow, scaling, units.time_step * std::sqrt(wanted / variation));
  };
  const auto [lowest, highest] =
      std::minmax_element(ports.begin(), ports.end(),
                          [](const PortFlow& a, const PortFlow& b) { return a.pressure < b.pressure; });
  double drop = ports.empty() ? 0 : 3 * (highest->pressure - lowest->pressure) / units.stress();
  // A hydrostatic pressure is among the ports' pressures, but not on the lattice.
  if (units.gravity != Vec3{}) drop = std::min(drop, totals.density_variation);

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
  const bool pressure_is_set =
      std::any_of(flow.faces.begin(), flow.faces.end(),
                  [](const Face& face) {
                    return face.type == FaceType::pressure || face.type == FaceType::outflow;
                  }) ||
      std::any_of(flow.openings.begin(), flow.openings.end(),
                  [](const Opening& opening) { return opening.type == OpeningType::pressure; });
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
