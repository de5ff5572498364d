// The smooth start of a steady spin or velocity.
#pragma once

#include <functional>

#include "setup/case.hpp"

namespace ostro {

/// A body that starts at once makes sound, which a domain without open boundaries keeps. This gives each such
/// body a short ramp, and lists it in Numerics::setup_picks. The ramp does not depend on the grid or the time
/// step. `is_left_open` tells by a body's number whether the case says nothing of its ramp.
void pick_motion_ramps(Case& flow, const std::function<bool(std::size_t)>& is_left_open);

}  // namespace ostro
