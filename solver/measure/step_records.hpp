// What the kernels record while they step: the loads on bodies, the flow through ports, and probes.
#pragma once

#include <functional>

#include "solver/motion/moving_bodies.hpp"
#include "solver/refine/hierarchy.hpp"

namespace ostro {

using StepObserver = std::function<void(const StepRecord&)>;

/// Collective. Fetches the records of the last batch, and shows each step to the observer if there is one.
/// `bodies` is null if none move.
void report_steps(Hierarchy& levels, const MovingBodies* bodies, int steps, const StepObserver& observer);

/// Collective. Shows the observer steps in which the flow has not been stepped. Each repeats the last record.
void report_frozen_steps(const Hierarchy& levels, int steps, const StepObserver& observer);

/// These two give the values of the last step that was reported. The second is collective.
std::vector<BodyLoad> last_loads(const Hierarchy& levels);
std::vector<PortFlow> last_port_flows(const Hierarchy& levels);

}  // namespace ostro
