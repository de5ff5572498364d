// The path of a body whose motion is prescribed, in SI units.
#pragma once

#include <array>

#include "core/pose.hpp"
#include "geometry/body.hpp"

namespace ostro {

/// How a body gets from the course that it had to one that was set between steps. The gap between the two
/// closes along the integral of a quadratic B-spline. Changes that follow each other at the spline's knots
/// then add up to a cubic B-spline of the values that were set, whose acceleration is continuous.
struct Approach {
  static constexpr int pieces = 3;

  double start = 0;
  double knot_spacing = 0;  ///< In seconds. It is 0 in an entry that is not in use.
  Vec3 shift, velocity;     ///< The old displacement less the new one at the start, and the rate of that.
  Vec3 angle, angle_rate;   ///< The same for the angle.

  [[nodiscard]] double end() const { return start + pieces * knot_spacing; }
};

/// What a path remembers of the changes to its motion. A checkpoint holds its bytes.
struct PathAnchor {
  double time = 0;  ///< Of the last change.
  Vec3 shift;       ///< What the velocities before that have added up to.
  Rotation turn;    ///< The same for the spins.
  Vec3 angle;
  double rhythm = 0;                    ///< The seconds between the starts of the last two approaches.
  std::array<Approach, 16> approaches;  ///< The latest comes first.

  /// Whether another change of course might have to cut an approach short.
  [[nodiscard]] bool is_full(double now) const { return approaches.back().end() > now; }
};

/// A free body stays where it starts, with its initial velocities, and so does one with no Body::motion.
BodyState state_on_path(const Body& body, double time, const PathAnchor& anchor = {});

/// The anchor with which a body goes on from where it is at `time`, when its motion changes to `next`.
/// `time_step` is that of the coarsest level. A new velocity or spin holds at once. A new displacement or
/// angle is reached within three times the interval between such changes, or later if the limits in `next`
/// ask.
PathAnchor anchor_for_change(const Body& body, const PathAnchor& anchor, const Motion& next, double time,
                             double time_step);

}  // namespace ostro
