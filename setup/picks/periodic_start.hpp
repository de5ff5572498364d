// The start of a flow along periodic axes. From rest such a flow takes very long to gather speed, and a
// turbulent duct that nothing trips stays laminar. So it starts from its expected profile, with strong
// eddies.
#pragma once

#include "setup/estimate/flow_estimate.hpp"

namespace ostro {

/// Sets the initial velocity, pressure and perturbation that Numerics::automatic leaves open, and notes them
/// among the picks. It follows the pick of a start for the ports.
void pick_periodic_start(Case& flow, const FlowEstimate& estimate);

/// The time, in s, in which a duct's initial eddies turn into its own turbulence. It is zero for other flows.
double transition_time(const Case& flow, const FlowEstimate& estimate);

}  // namespace ostro
