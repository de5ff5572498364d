// The space that a moving body sweeps.
#pragma once

#include <cmath>
#include <vector>

#include "setup/motion/motion_estimate.hpp"
#include "setup/motion/outline.hpp"

namespace ostro {

struct TimedState {
  double time = 0;
  BodyState state;
};

/// States of a prescribed path up to `until`, between which the surface moves by about `step` at most. A path
/// that repeats gives its first cycle and a late one. The times rise.
std::vector<TimedState> states_along_path(const Body& body, const Domain& domain,
                                          const MotionFigures& figures, double step, double until = HUGE_VAL);

/// The box round all that a prescribed body sweeps, or that a free one is likely to. It is not cut off at the
/// domain, and may be infinite.
Box swept_bounds(const Body& body, const Domain& domain, const MotionFigures& figures);

}  // namespace ostro
