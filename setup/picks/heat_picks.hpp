// The keys of `heat` that a case leaves to Ostro. They are picked once, and join Numerics::setup_picks.
#pragma once

#include "setup/case.hpp"

namespace ostro {

/// Sets Heat::reference to the temperature of the fluid around the domain, or of most of that within it.
void pick_reference_temperature(Case& flow);

/// Sets Heat::has_steady_solids, if any body conducts. A run that stops by itself seeks a settled state.
void pick_steady_solids(Case& flow, bool seeks_settled_state);

}  // namespace ostro
