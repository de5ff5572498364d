// How the points of a region are divided among the ranks.
#pragma once

#include "solver/measurements.hpp"

namespace ostro {

/// Returns the numbers, along each axis, of the region's points that lie in a share. The box is empty if
/// there are none.
CellBox points_in(const Region& region, const CellBox& share);

/// Returns the points of a share's piece of a snapshot. It includes the next point on each high side, since
/// VTK's cells lie between the points and each must be whole in one piece.
CellBox piece_points(const Region& region, const CellBox& share);

/// Returns the cells at the given points of a region.
Region part_of(const Region& region, const CellBox& points);

}  // namespace ostro
