// A run may go on with another reference area, length or direction. Its stored cd and cl then follow anew
// from its stored forces.
#pragma once

#include <vector>

#include "run/restart/checkpoint.hpp"
#include "run/results/coefficients.hpp"

namespace ostro {

/// Returns whether anything changed. Throws Error (bad input) for a new direction that lies along no axis,
/// since the extremes of the force along it were never kept.
bool restate_coefficients(RunLedger& ledger, const Case& flow, const std::vector<ForceScale>& scales);

}  // namespace ostro
