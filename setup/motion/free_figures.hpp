// How fast and how far a free body is likely to go, from its weight, its springs, its start and the flow.
#pragma once

#include "setup/motion/motion_estimate.hpp"

namespace ostro {

/// The flow that a free body finds.
struct Surroundings {
  Vec3 stream;              ///< It is zero unless the flow is a uniform stream.
  double speed = 0;         ///< The flow's typical speed.
  bool is_crowded = false;  ///< Whether other bodies move too.
};

/// Sets the speeds, the drift, the axis, the natural period, the frequency, the pressure and the range.
MotionFigures free_figures(const Case& flow, std::size_t body, const Surroundings& around);

}  // namespace ostro
