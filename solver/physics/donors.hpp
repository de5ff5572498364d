// Which neighbours a pressure link reads, to learn how the flow varies across its port.
#pragma once

#include <span>

#include "boundary/link.hpp"

namespace ostro {

/// The donors of the link that comes in along velocities[direction]. `visible` has a bit for each direction
/// in which the cell has a fluid neighbour with no boundary between them.
Donors choose_donors(std::span<const Int3> velocities, int direction, Vec3 normal, std::uint32_t visible);

}  // namespace ostro
