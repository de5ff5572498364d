// The flow along periodic axes that a force, a bulk velocity or a sliding wall keeps up, as in a pipe or a
// channel of any section and at any angle.
#pragma once

#include "setup/estimate/flow_estimate.hpp"

namespace ostro {

/// Gives the direction, the walls' speeds, and the force or the bulk velocity as the case states them. It is
/// not set unless the case has a bulk velocity, or has no port and a drive that is uniform and constant.
std::optional<PeriodicFlow> periodic_drive(const Case& flow);

/// Measures the passage on a coarse grid. That is done only for a case that has a bulk velocity, asks for a
/// developed start, or may be a turbulent duct.
std::optional<PeriodicPassage> survey_periodic_passage(const Case& flow);

/// Completes periodic_drive() with the laminar or the turbulent law of friction.
PeriodicFlow estimate_periodic_flow(const Case& flow, const PeriodicPassage& passage);

/// The mean velocity u+ at the height y+ over a wall with the sand grain k+, all in wall units.
double speed_in_wall_units(double height, double roughness);

}  // namespace ostro
