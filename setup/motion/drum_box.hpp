// The box that a moving vessel needs.
#pragma once

#include <optional>

#include "setup/case.hpp"

namespace ostro {

/// The load on a moving body with the fluid inside comes from a rim of cells round it. If a wall of the box
/// leaves no room for that, this gives a larger box with the same cells. No fluid lies in what it adds.
std::optional<Domain> box_round_drums(const Case& flow);

}  // namespace ostro
