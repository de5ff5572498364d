#include "run/changed_motion.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "geometry/placement.hpp"
#include "io/case/read_motion.hpp"
#include "solver/motion/moving_bodies.hpp"

namespace ostro {
namespace {

// These speeds are in cells a step.

/// Places that are set in a steady rhythm are then followed without delay up to 0.1.
constexpr double lattice_approach_speed = 0.075;
/// This is half the speed of sound.
constexpr double fastest_lattice_motion = 0.29;

}  // namespace

ChangedMotion::ChangedMotion(const Case& flow, std::size_t body)
    : number_(body), body_{.center = flow.bodies.at(body).center} {
  const Box bounds = bounds_of(flow.bodies[body].shape, flow.domain);
  for (std::size_t corner = 0; corner < arms_.size(); ++corner) {
    for (int axis = 0; axis < flow.domain.dimensions; ++axis)
      arms_[corner][axis] =
          (((corner >> axis) & 1U) != 0 ? bounds.max : bounds.min)[axis] - body_.center[axis];
    reach_ = std::max(reach_, norm(arms_[corner]));
  }
}

Motion& ChangedMotion::draft(const Simulation& solver) {
  body_.motion = solver.flow().bodies[number_].motion;
  Motion& motion = body_.motion.value();
  motion.approach_speed = lattice_approach_speed * solver.scaling().units.velocity();
  motion.approach_spin = motion.approach_speed / reach_;
  return motion;
}

double ChangedMotion::surface_speed(const BodyState& state) const {
  double speed = 0;
  for (const Vec3 arm : arms_) speed = std::max(speed, norm(state.velocity_at(state.rotation(arm))));
  return speed;
}

void ChangedMotion::check(const Simulation& solver, const Change& change, double until) const {
  const Units& units = solver.scaling().units;
  const double now = solver.time();
  const Body& present = solver.flow().bodies[number_];
  const PathAnchor& before = solver.moving_bodies()->anchor(number_);
  const PathAnchor anchor = anchor_for_change(present, before, body_.motion.value(), now, units.time_step);
  if (before.is_full(now) && before.approaches[0].start != anchor.approaches[0].start) {
    throw change.target->fault(
        "the body has not yet got to the places that were set before, so the lattice cannot follow; set "
        "smaller "
        "changes, take more steps between them, or make numerics.time_step smaller");
  }

  double speed = 0;
  const auto try_times = [&](double end, int count) {
    for (int index = 1; index <= count; ++index)
      speed = std::max(
          speed, surface_speed(state_on_path(body_, std::lerp(now, end, double(index) / count), anchor)));
  };
  try_times(std::max(now + units.time_step, body_.motion.value().ramp), 1);
  if (anchor.approaches[0].end() > now) try_times(anchor.approaches[0].end(), 6);
  if (!std::ranges::all_of(change.courses, &Course::is_constant)) {
    until = std::max(until, now + 1000 * units.time_step);
    refuse_jumps(change.courses, now, until, {.key = change.target->path});
    try_times(until, 1009);
  }
  // A case may have chosen a higher speed itself.
  const double limit = fastest_lattice_motion * units.velocity();
  if (speed <= limit || speed <= surface_speed(state_on_path(present, now, before))) return;
  throw change.target->fault(fmt::format(
      "would move the body's surface at up to {:.3g} m/s, but the lattice can follow only {:.3g} m/s; "
      "set less, or give the case a reference.velocity of that speed, which makes the time step smaller",
      speed, limit));
}

}  // namespace ostro
