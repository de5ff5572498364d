// What the kernels record while they step: the loads on bodies, the flow through ports, and probes.
#pragma once

#include <functional>

#include "solver/level/level.hpp"

namespace ostro {

using StepObserver = std::function<void(const StepRecord&)>;

/// Collective. Fetches the records of the last batch, and shows each step to the observer if there is one.
void report_steps(Level& level, int steps, const StepObserver& observer);

/// These two give the values of the last step that was reported. The second is collective.
std::vector<BodyLoad> last_loads(const Level& level);
std::vector<PortFlow> last_port_flows(const Level& level);

}  // namespace ostro
