#include "setup/units/time_step.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "geometry/placement.hpp"
#include "setup/estimate/drive_timing.hpp"
#include "setup/estimate/prescribed.hpp"
#include "setup/levels/spacings.hpp"
#include "setup/motion/step_limits.hpp"
#include "setup/transport/cadence.hpp"
#include "setup/viscosity.hpp"

namespace ostro {
namespace {

// The default time step is the longest that keeps all of these.
constexpr double default_lattice_velocity = 0.05;
constexpr double default_peak_lattice_velocity = 0.1;
/// With a wall model, whose own error is far above that of compressibility at these speeds.
constexpr double modelled_lattice_velocity = 0.08, modelled_peak_lattice_velocity = 0.15;
constexpr double default_largest_tau = 1;
constexpr double default_density_variation = 0.01;
/// The phase that a pulse gains while sound crosses the passages. The flow's error is half its square.
/// Where pressures drive the pulse, that error also rectifies it into a mean flow.
constexpr double default_sound_phase = 0.125, default_sound_phase_between_pressures = 0.0625;

double time_step_for_tau(const Case& flow, double tau) {
  return (tau - 0.5) / 3 * flow.domain.spacing * flow.domain.spacing / flow.viscosity;
}

/// The flow of a still fluid is exact at any tau, so each of its steps is the longest that the scalars take
/// well.
StepLimit step_in_still_fluid(const Case& flow) {
  constexpr double steps_of_fastest_change = 100;
  StepLimit limit{
      0.98 * std::pow(finest_spacing(flow), 2) / (stiffest_volume(flow) * greatest_diffusivity(flow)),
      "nothing moves the fluid, so diffusion across a cell sets the step"};
  const auto heed = [&](double time, const std::string& what) {
    if (time < steps_of_fastest_change * limit.time_step)
      limit = {time / steps_of_fastest_change,
               fmt::format("nothing moves the fluid, and {} takes {:.2g} s", what, time)};
  };
  for (const Species& species : flow.species)
    if (species.decay > 0) heed(1 / species.decay, "the decay of '" + species.name + "'");
  for (std::size_t scalar = 0; scalar < scalar_names(flow).size(); ++scalar) {
    const DriveTiming drive(flow, scalar);
    if (const std::optional<double> period = drive.period())
      heed(*period, "a cycle of the boundaries or sources");
    const double end = 2 * steps_of_fastest_change * limit.time_step;
    if (!drive.varies() || !std::isfinite(end)) continue;
    if (const double change = drive.constant_from(end, 0.01); change > 0)
      heed(change, "the change of the boundaries or sources");
  }
  for (const Body& body : flow.bodies) {
    if (!body.material || !flow.heat || flow.heat->has_steady_solids) continue;
    const Box bounds = bounds_of(body.shape, flow.domain);
    const Vec3 half = 0.5 * (bounds.max - bounds.min);
    heed(dot(half, half) / body.material->diffusivity(), "conduction through '" + body.name + "'");
  }
  return limit;
}

}  // namespace

StepLimit longest_time_step(const Case& flow, const FlowEstimate& estimate) {
  if (estimate.is_still) {
    if (StepLimit limit = step_in_still_fluid(flow); std::isfinite(limit.time_step)) return limit;
  }
  const double spacing = flow.domain.spacing;
  const bool is_modelled = has_wall_model(flow);
  // Most of a stirred fluid is far slower than the rotor's tip.
  const bool is_stirred = estimate.motion && estimate.motion->stirs_turbulence;
  const double usual_speed = is_modelled || is_stirred ? modelled_lattice_velocity : default_lattice_velocity;
  const double peak_speed = is_modelled ? modelled_peak_lattice_velocity : default_peak_lattice_velocity;
  StepLimit limit{usual_speed * spacing / estimate.reference_velocity,
                  fmt::format("the reference velocity moves {:g} cells a step", usual_speed)};
  const auto heed = [&](double time_step, const std::string& reason, bool is_by_tau = false) {
    if (time_step < 0.999 * limit.time_step) limit = {time_step, reason, is_by_tau};
  };
  // Each halving of the spacing doubles tau - 1/2.
  const double coarsest_tau = 0.5 + std::ldexp(default_largest_tau - 0.5, -finest_halvings(flow));
  heed(time_step_for_tau(flow, coarsest_tau) * (flow.viscosity / viscosity_range(flow)[1]),
       "a longer step would smear a flow this slow", !flow.viscosity_field && flow.refine.empty());
  if (const double peak = estimate.peak_velocity; peak > 0) {
    heed(peak_speed * spacing / peak,
         fmt::format("the fastest flow, about {:.2g} m/s, stays at {:g} cells a step", peak, peak_speed));
  }
  const StepLimit by_motion = step_for_motion(flow, estimate);
  heed(by_motion.time_step, by_motion.reason);
  if (const double span = std::max(estimate.pressure_span, estimate.expected_pressure); span > 0) {
    heed(spacing * std::sqrt(default_density_variation * flow.density / (3 * span)),
         fmt::format("a pressure range of about {:.2g} Pa changes the lattice density by 1 %", span));
  }
  if (const double diffusivity = greatest_diffusivity(flow); diffusivity > 0) {
    heed(spacing * finest_spacing(flow) / diffusivity,
         "diffusion is far faster than the flow, and must not outrun it by more than a cell a step");
  }
  if (const double frequency = estimate.pulse_frequency; frequency > 0) {
    // Friction only delays a pulse, which matters less.
    const double rate = std::sqrt(frequency * std::hypot(frequency, estimate.viscous_rate / 2));
    const double phase =
        estimate.is_driven_by_pressure ? default_sound_phase_between_pressures : default_sound_phase;
    heed(phase * spacing / (std::numbers::sqrt3 * rate * estimate.sound_path),
         fmt::format("sound must cross {:g} m far sooner than the pulse changes, in {:.2g} s",
                     estimate.sound_path, 1 / frequency));
  }
  return limit;
}

double choose_time_step(const Case& flow, const FlowEstimate& estimate) {
  const Numerics& numerics = flow.numerics;
  if (numerics.time_step) return *numerics.time_step;
  if (numerics.tau) return time_step_for_tau(flow, *numerics.tau);
  if (numerics.lattice_velocity)
    return *numerics.lattice_velocity * flow.domain.spacing / estimate.reference_velocity;
  return longest_time_step(flow, estimate).time_step;
}

std::string time_step_remedy(const Case& flow, const FlowEstimate& estimate, double time_step) {
  const double spacing = flow.domain.spacing;
  if (flow.numerics.time_step) return fmt::format("set numerics.time_step to {:.2g}", time_step);
  if (flow.numerics.tau) {
    const double excess = 3 * flow.viscosity * time_step / (spacing * spacing);
    return fmt::format("set numerics.tau to {:.12g}", 0.5 + round_to_digits(excess, 2));
  }
  return fmt::format("set numerics.lattice_velocity to {:.2g}",
                     estimate.reference_velocity * time_step / spacing);
}

}  // namespace ostro
