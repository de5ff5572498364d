// The speeds and the timing of a prescribed motion, found by sampling its path.
#pragma once

#include "setup/motion/motion_estimate.hpp"
#include "setup/motion/outline.hpp"

namespace ostro {

/// Sets the speeds, the acceleration, the drift, the spin, the axis, the period and the frequency.
MotionFigures path_figures(const Body& body, const Domain& domain);

/// Rising times at which to look at a path: from 0 on in steps of 2 %, and within each row of its tables.
/// They end when the body has left the domain, a formula has no value, or the path has only repeated itself.
std::vector<double> telling_times(const Body& body, const Domain& domain, const BodyOutline& outline);

}  // namespace ostro
