#include "setup/picks/settling_time.hpp"

#include <algorithm>
#include <numbers>

#include "boundary/absorbing_outlet.hpp"
#include "setup/estimate/ports.hpp"
#include "setup/estimate/prescribed.hpp"
#include "setup/motion/motion_estimate.hpp"
#include "setup/picks/periodic_start.hpp"

namespace ostro {
namespace {

bool has_outlet_that_is(Outlets treatment, const Case& flow, const Scaling& scaling) {
  return std::ranges::any_of(ports_of(flow, scaling.units), [&](const Port& port) {
    return treatment_of(port, flow, scaling) == treatment;
  });
}

double steps_for_sound(const Scaling& scaling) {
  return std::numbers::sqrt3 * scaling.sound_path / scaling.units.spacing;
}

}  // namespace

// The profile at an absorbing outlet settles more slowly than its mean pressure, by the factor of the Mach
// number, and may set the rate.
double own_rate_of(const Case& flow, const Scaling& scaling) {
  const double wave_number = std::numbers::pi / scaling.reference_length;
  const double flushing = !any_boundary(flow, &BoundaryKind::is_port)
                              ? 0
                              : scaling.reference_velocity / longest_side(flow.domain);
  const double rate = (flow.viscosity * wave_number * wave_number + flushing) * scaling.units.time_step;
  if (!has_outlet_that_is(Outlets::absorbing, flow, scaling)) return rate;
  const double mach = std::numbers::sqrt3 * scaling.reference_velocity / scaling.units.velocity();
  return std::min(rate, std::max(mach, 0.01) / (outlet_memory_crossings * steps_for_sound(scaling)));
}

double earliest_steady_step(const Case& flow, const Scaling& scaling,
                            std::optional<std::int64_t> nudge_step) {
  // Sound must have had the time to cross the domain.
  double step = std::numbers::sqrt3 * longest_side(flow.domain) / flow.domain.spacing;
  // The flow changes once more when the outlets of a quiet start take hold.
  if (has_outlet_that_is(Outlets::quiet_start, flow, scaling))
    step = std::max(step, scaling.start_time / scaling.units.time_step +
                              (absorbing_crossings + fading_crossings) * steps_for_sound(scaling));
  // A duct's means begin when it has turned turbulent, and need as long again.
  step = std::max(step, 2 * transition_time(flow, scaling) / scaling.units.time_step);
  // A body on a spring stands still for a moment at each end of its swing.
  for (const MotionFigures& body :
       scaling.motion ? std::span(scaling.motion->bodies) : std::span<const MotionFigures>())
    step =
        std::max(step, (scaling.start_time + 2 * body.natural_period.value_or(0)) / scaling.units.time_step);
  if (!nudge_step) return step;
  // A wake needs some four periods to show whether the nudge grows.
  const double reference_times = std::ranges::any_of(flow.bodies, &Body::is_obstacle) ? 24 : 8;
  return std::max(step, double(*nudge_step) + reference_times * wake_steps(flow, scaling));
}

}  // namespace ostro
