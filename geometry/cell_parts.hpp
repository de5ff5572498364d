// Sorts the fluid points of a cell that a wall may divide into parts, none of which reaches through a wall.
#pragma once

#include <array>

#include "geometry/point_cover.hpp"

namespace ostro {

/// Part 0 is the one around the cell's centre, and is empty if the centre is solid. The points that none of
/// the parts has room for count as solid.
using CellParts = std::array<PointSet, 4>;

CellParts divide_cell(const PointCover& cover, Int3 cell, bool has_fluid_center);

}  // namespace ostro
