// The time step that moving bodies allow.
#pragma once

#include "setup/motion/motion_estimate.hpp"
#include "setup/units/time_step.hpp"

namespace ostro {

/// The drag of a body that crosses the grid at u cells a step is too high by about this many times u^2.
inline constexpr double crossing_drag_error = 4.3;
/// The lattice speeds at which a body may travel, and at which any part of it may cross the cells.
inline constexpr double laminar_travel_speed = 0.025, laminar_crossing_speed = 0.03;
inline constexpr double turbulent_travel_speed = 0.05, turbulent_crossing_speed = 0.08;

/// The time step is infinite if the bodies set no limit.
StepLimit step_for_motion(const Case& flow, const FlowEstimate& estimate);

}  // namespace ostro
