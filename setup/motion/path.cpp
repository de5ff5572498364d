#include "setup/motion/path.hpp"

#include <algorithm>
#include <cmath>

#include "setup/motion/course.hpp"

namespace ostro {
namespace {

/// Changes of course that lie farther apart than this many steps count as single ones.
constexpr double slowest_rhythm_steps = 100;

struct VectorAndRate {
  Vec3 value, rate;
};

/// The quintic that rises from 0 to 1 with no jump in its first two derivatives.
struct SmoothStart {
  double factor = 1, rate = 0, integral = 0;

  SmoothStart(double duration, double time) : integral(time - duration / 2) {
    if (time >= duration) return;
    const double s = time / duration;
    factor = s * s * s * (10 + s * (6 * s - 15));
    rate = 30 * s * s * (1 - s) * (1 - s) / duration;
    integral = duration * s * s * s * s * (2.5 + s * (s - 3));
  }
};

VectorAndRate ramped_courses(const Courses& courses, const SmoothStart& ramp, double time) {
  VectorAndRate result;
  for (int axis = 0; axis < 3; ++axis) {
    const Course& course = courses.at(axis);
    CoursePoint point = point_on(course, time);
    if (ramp.factor != 1 || ramp.rate != 0) {
      const double first = value_on(course, 0), gain = point.value - first;
      point = {first + ramp.factor * gain, ramp.factor * point.rate + ramp.rate * gain};
    }
    result.value[axis] = point.value;
    result.rate[axis] = point.rate;
  }
  return result;
}

/// The share of an approach's gap that is still open.
CoursePoint open_share(const Approach& approach, double time) {
  const double knots = std::max(time - approach.start, 0.0) / approach.knot_spacing;
  const double middle = knots - 1.5, left = 3 - knots;
  const CoursePoint share =
      knots < 1   ? CoursePoint{1 - knots * knots * knots / 6, -knots * knots / 2}
      : knots < 2 ? CoursePoint{0.5 - middle * (0.75 - middle * middle / 3), middle * middle - 0.75}
                  : CoursePoint{left * left * left / 6, -left * left / 2};
  return {share.value, share.rate / approach.knot_spacing};
}

void add_open_gap(VectorAndRate& sum, Vec3 gap, Vec3 gap_rate, double age, CoursePoint share) {
  gap += age * gap_rate;
  sum.value += share.value * gap;
  sum.rate += share.rate * gap + share.value * gap_rate;
}

/// The angular velocity of the turn about a vector that changes its length and its direction.
Vec3 spin_of_angle(const VectorAndRate& angle) {
  const Vec3 across = cross(angle.value, angle.rate);
  if (across == Vec3{}) return angle.rate;
  const double size = norm(angle.value), square = size * size;
  const bool is_small = size < 1e-3;
  const double first = is_small ? 0.5 - square / 24 : (1 - std::cos(size)) / square;
  const double second = is_small ? 1.0 / 6 - square / 120 : (size - std::sin(size)) / (square * size);
  return angle.rate + first * across + second * cross(angle.value, across);
}

/// The seconds at full speed that the steady velocity and spin have had since the last change.
double steady_seconds(const Motion& motion, const PathAnchor& anchor, double time) {
  return SmoothStart(motion.ramp, time).integral - SmoothStart(motion.ramp, anchor.time).integral;
}

/// Two changes at one time, as of the displacement and of the angle, share an approach.
void begin_approach(PathAnchor& anchor, Approach added, const Motion& next, double time_step) {
  auto& approaches = anchor.approaches;
  const Approach latest = approaches[0];
  if (latest.knot_spacing > 0 && latest.start == added.start) {
    added.shift += latest.shift;
    added.velocity += latest.velocity;
    added.angle += latest.angle;
    added.angle_rate += latest.angle_rate;
  } else {
    const double interval = latest.knot_spacing > 0 ? added.start - latest.start : HUGE_VAL;
    anchor.rhythm = std::clamp(interval, time_step, slowest_rhythm_steps * time_step);
    const auto kept =
        std::ranges::remove_if(approaches, [&](const Approach& old) { return old.end() <= added.start; });
    std::ranges::fill(kept, Approach{});
    std::shift_right(approaches.begin(), approaches.end(), 1);
  }
  constexpr double peak_of_spline = 0.75;
  const double seconds_at_limit =
      norm(added.shift) / next.approach_speed + norm(added.angle) / next.approach_spin;
  added.knot_spacing = std::max(anchor.rhythm, peak_of_spline * seconds_at_limit);
  approaches[0] = added;
}

}  // namespace

BodyState state_on_path(const Body& body, double time, const PathAnchor& anchor) {
  if (!body.motion) return {.position = body.center, .velocity = body.velocity, .spin = body.spin};
  const Motion& motion = *body.motion;
  if (motion.free)
    return {.position = body.center,
            .velocity = motion.free->initial_velocity,
            .spin = motion.free->initial_spin};

  time = std::max(time, 0.0);
  const SmoothStart ramp(motion.ramp, time);
  VectorAndRate shift = ramped_courses(motion.displacement, ramp, time),
                angle = ramped_courses(motion.angle, ramp, time);
  for (const Approach& approach : anchor.approaches) {
    if (approach.knot_spacing == 0) break;
    if (time >= approach.end()) continue;
    const CoursePoint share = open_share(approach, time);
    add_open_gap(shift, approach.shift, approach.velocity, time - approach.start, share);
    add_open_gap(angle, approach.angle, approach.angle_rate, time - approach.start, share);
  }
  const double seconds = steady_seconds(motion, anchor, time);
  const Rotation spun = Rotation::by(seconds * motion.spin) * anchor.turn;
  return {.position = body.center + shift.value + anchor.shift + seconds * motion.velocity,
          .rotation = spun * Rotation::by(angle.value),
          .velocity = shift.rate + ramp.factor * motion.velocity,
          .spin = spun(spin_of_angle(angle)) + ramp.factor * motion.spin,
          .angle = angle.value + anchor.angle + seconds * motion.spin};
}

PathAnchor anchor_for_change(const Body& body, const PathAnchor& anchor, const Motion& next, double time,
                             double time_step) {
  const Motion& motion = body.motion.value();
  PathAnchor changed = anchor;
  if (next.velocity != motion.velocity || next.spin != motion.spin || next.ramp != motion.ramp) {
    const double seconds = steady_seconds(motion, anchor, time);
    changed.time = time;
    changed.shift += seconds * motion.velocity;
    changed.angle += seconds * motion.spin;
    const Rotation turn = Rotation::by(seconds * motion.spin) * anchor.turn;
    const double length = std::sqrt(turn.w * turn.w + dot(turn.v, turn.v));
    changed.turn = {turn.w / length, turn.v / length};
  }
  const auto gap_of = [&](Courses Motion::*courses) {
    const VectorAndRate before = ramped_courses(motion.*courses, {motion.ramp, time}, time);
    const VectorAndRate after = ramped_courses(next.*courses, {next.ramp, time}, time);
    return VectorAndRate{before.value - after.value, before.rate - after.rate};
  };
  const VectorAndRate shift = gap_of(&Motion::displacement), angle = gap_of(&Motion::angle);
  if (shift.value != Vec3{} || shift.rate != Vec3{} || angle.value != Vec3{} || angle.rate != Vec3{})
    begin_approach(changed, {time, 0, shift.value, shift.rate, angle.value, angle.rate}, next, time_step);
  return changed;
}

}  // namespace ostro
