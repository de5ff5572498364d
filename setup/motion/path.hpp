// The path of a body whose motion is prescribed, in SI units.
#pragma once

#include "core/pose.hpp"
#include "geometry/body.hpp"

namespace ostro {

/// What a path remembers of the changes to its motion. A checkpoint holds its bytes.
struct PathAnchor {
  double time = 0;  ///< Of the last change.
  Vec3 shift;       ///< What the velocities before that have added up to.
  Rotation turn;    ///< The same for the spins.
  Vec3 angle;
};

/// A free body stays where it starts, with its initial velocities, and so does one with no Body::motion.
BodyState state_on_path(const Body& body, double time, const PathAnchor& anchor = {});

/// The anchor with which a body goes on from where it is at `time`, when its motion changes to `next`.
/// `time_step` is that of the coarsest level.
PathAnchor anchor_for_change(const Body& body, const PathAnchor& anchor, const Motion& next, double time,
                             double time_step);

}  // namespace ostro
