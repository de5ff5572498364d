// A run may go on with another reference area, length or direction. Its stored cd and cl then follow anew
// from its stored forces.
#pragma once

#include <vector>

#include "run/restart/checkpoint.hpp"
#include "run/results/coefficients.hpp"

namespace ostro {

/// Restates the series of the bodies, and returns whether that changed anything.
bool restate_coefficients(RunLedger& ledger, const Case& flow, const std::vector<ForceScale>& scales);

}  // namespace ostro
