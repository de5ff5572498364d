// The volume that a body's walls enclose, beyond that of its cells.
#pragma once

#include <span>
#include <vector>

#include "geometry/voxelize.hpp"

namespace ostro {

/// What a link along an axis tells of the wall that cuts it. Both measures are in cells.
struct WallSliver {
  CutLink link;
  int face = 0;       ///< The face of the cell that the link passes, numbered as those of the domain are.
  double area = 0;    ///< The link's part of the wall's true area.
  double volume = 0;  ///< Its part of the fluid beyond the cell's face. It is negative within the cell.
};

/// The slivers of the cells that this rank owns, in the order of the links.
std::vector<WallSliver> wall_slivers(const Voxelization& geometry);

/// This is collective. For each body it returns the volume, in cells, between its cells' faces and the cuts
/// of its links. That is negative where the walls lie within the cells, and 0 for an image.
std::vector<double> volumes_beyond_cells(const Domain& domain, std::span<const Body> bodies,
                                         const Voxelization& geometry);

}  // namespace ostro
