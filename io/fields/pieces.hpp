// How the points of a region fall to the ranks.
#pragma once

#include "solver/measurements.hpp"

namespace ostro {

/// The numbers, along each axis, of the region's points that lie in a share. An empty box if there are none.
CellBox points_in(const Region& region, const CellBox& share);

/// Those of a share's piece of a snapshot. It takes in the next point on each high side, since VTK's cells
/// lie between the points and each must be whole in one piece.
CellBox piece_points(const Region& region, const CellBox& share);

/// The cells at those points.
Region part_of(const Region& region, const CellBox& points);

}  // namespace ostro
