// Warnings about thermal and species layers that the grid misses, and about the limits of Boussinesq's model.
#pragma once

#include <string>
#include <vector>

#include "setup/estimate/flow_estimate.hpp"

namespace ostro {

std::vector<std::string> advise_on_scalars(const Case& flow, const FlowEstimate& estimate);

}  // namespace ostro
