#include "setup/picks/motion_ramps.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numbers>

#include "setup/boundary_layers.hpp"
#include "setup/estimate/prescribed.hpp"
#include "setup/motion/step_limits.hpp"

namespace ostro {
namespace {

/// A ramp of so many crossings of sound, which are two periods of the box's deepest note, hardly strikes
/// that.
constexpr double crossings_in_ramp = 4;
/// The body stays behind by half of what it goes in its ramp's time. This is that lag at most, in its
/// lengths.
constexpr double longest_lag = 0.2;

bool has_only_steady_rates(const Motion& motion) {
  return !motion.free && std::ranges::all_of(motion.displacement, &Course::is_constant) &&
         std::ranges::all_of(motion.angle, &Course::is_constant) &&
         (motion.velocity != Vec3{} || motion.spin != Vec3{});
}

double ramp_for(const Case& flow, const MotionFigures& figures) {
  const double lattice_speed = figures.is_turbulent() ? turbulent_crossing_speed : laminar_crossing_speed;
  double ramp = crossings_in_ramp * std::numbers::sqrt3 * longest_side(flow.domain) * lattice_speed /
                figures.crossing_speed;
  ramp = std::min(ramp, figures.period.value_or(HUGE_VAL));
  // Along a periodic axis one place is as good as another.
  for (int axis = 0; axis < flow.domain.dimensions; ++axis) {
    if (figures.drift[axis] != 0 && !flow.domain.periodic[axis])
      ramp = std::min(ramp, 2 * longest_lag * figures.length / figures.travel_speed);
  }
  return round_to_digits(ramp, 2);
}

}  // namespace

void pick_motion_ramps(Case& flow, const std::function<bool(std::size_t)>& is_left_open) {
  // In a stream that is there from the start, a ramp would change the speed of the body through the fluid.
  if (!has_moving_bodies(flow) || any_boundary(flow, &BoundaryKind::is_open) ||
      uniform_stream(flow) != Vec3{})
    return;
  const MotionEstimate estimate = estimate_motion(flow, 0);
  std::vector<MotionFigures> starting;
  for (const MotionFigures& figures : estimate.bodies) {
    const Motion& motion = flow.bodies[figures.body].motion.value();
    if (motion.free) continue;
    // Bodies that mesh or follow each other must keep in step, so all get the same ramp, or none gets any.
    const bool rests = figures.period == std::nullopt && figures.travel_speed == 0 && figures.frequency == 0;
    if (has_only_steady_rates(motion) && is_left_open(figures.body)) {
      starting.push_back(figures);
    } else if (!rests) {
      return;
    }
  }
  double ramp = HUGE_VAL;
  for (const MotionFigures& figures : starting)
    if (figures.crossing_speed > 0) ramp = std::min(ramp, ramp_for(flow, figures));
  if (ramp == HUGE_VAL) return;
  for (const MotionFigures& figures : starting) {
    flow.bodies[figures.body].motion.value().ramp = ramp;
    flow.numerics.setup_picks.push_back({key_of_wall(flow, figures.body) + ".motion.ramp",
                                         fmt::format("{}", ramp),
                                         "a sudden start would ring in a closed domain; 0 gives one"});
  }
}

}  // namespace ostro
