#include "setup/units/scaling.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "setup/capabilities.hpp"
#include "setup/estimate/prescribed.hpp"
#include "setup/picks/magic.hpp"

namespace ostro {
namespace {

// Beyond these no run survives: the speed of sound is 0.577 cells a step.
constexpr double impossible_lattice_velocity = 0.5;
constexpr double impossible_density_variation = 1;

/// `known_speed` is one that the case states. An estimate is never a reason to refuse.
void refuse_impossible(const Case& flow, const Scaling& scaling, double known_speed) {
  const Units& units = scaling.units;
  const Location& where = flow.numerics.where;
  if (!(scaling.tau > 0.5) || !std::isfinite(scaling.tau) || !std::isnormal(units.stress()) ||
      !std::isnormal(units.acceleration())) {
    throw Error(
        ExitCode::bad_input,
        fmt::format("this case comes to tau = {:g} and a time step of {:g} s, but tau must be finite and "
                    "above 0.5; check fluid.viscosity, the velocities and the domain's size",
                    scaling.tau, units.time_step),
        where);
  }
  const std::string remedy = time_step_remedy(flow, scaling, longest_time_step(flow, scaling).time_step);
  if (const double speed = known_speed / units.velocity(); speed >= impossible_lattice_velocity) {
    throw Error(
        ExitCode::bad_input,
        fmt::format("{:.3g} m/s is a lattice speed of {:.3g} cells a step (Mach {:.2g}), and no flow can "
                    "be computed from 0.5 up; {}",
                    known_speed, speed, speed * std::numbers::sqrt3, remedy),
        where);
  }
  if (const double share = 3 * scaling.pressure_span / units.stress();
      share >= impossible_density_variation) {
    throw Error(
        ExitCode::bad_input,
        fmt::format("a pressure difference of {:.4g} Pa would change the lattice density by {:.0f} %; {}",
                    scaling.pressure_span, 100 * share, remedy),
        where);
  }
  const double offset = initial_pressure_span(flow, units);
  if (3 * offset / units.stress() >= impossible_density_variation) {
    throw Error(
        ExitCode::bad_input,
        fmt::format("lies {:.4g} Pa from the case's pressure level of {:g} Pa, more than the lattice can "
                    "hold; leave it out to start at that level",
                    offset, units.pressure_level),
        {where.file, 0, "initial.pressure"});
  }
}

}  // namespace

Scaling derive_scaling(const Case& flow, const FlowEstimate& estimate) {
  if (const std::string why = why_unsuited(flow.numerics); !why.empty())
    throw Error(ExitCode::bad_input, why, {flow.numerics.where.file, 0, "numerics.lattice"});
  const Units units{estimate.hydrostatics, flow.domain.spacing, choose_time_step(flow, estimate)};
  Scaling scaling{estimate, units};
  scaling.tau = flow.numerics.tau.value_or(0.5 + 3 * flow.viscosity / units.viscosity());
  scaling.magic =
      flow.numerics.magic.value_or(default_magic(flow, scaling.tau, peak_cell_reynolds(flow, scaling)).magic);
  scaling.mach = std::numbers::sqrt3 * scaling.peak_velocity / units.velocity();

  const bool is_reference_known = flow.reference.velocity || flow.numerics.lattice_velocity;
  refuse_impossible(flow, scaling,
                    std::max(scaling.known_velocity, is_reference_known ? scaling.reference_velocity : 0));
  return scaling;
}

Scaling derive_scaling(const Case& flow) { return derive_scaling(flow, estimate_flow(flow)); }

}  // namespace ostro
