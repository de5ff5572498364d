// The volume that a body's walls enclose, beyond that of its cells.
#pragma once

#include <span>
#include <vector>

#include "geometry/voxelize.hpp"

namespace ostro {

/// This is collective. For each body it returns the volume, in cells, between its cells' faces and the cuts
/// of its links. That is negative where the walls lie within the cells, and 0 for an image.
std::vector<double> volumes_beyond_cells(const Domain& domain, std::span<const Body> bodies,
                                         const Voxelization& geometry);

}  // namespace ostro
