// The faces in the sides of cells. Both functions add their areas to CellPiece::side_area.
#pragma once

#include <vector>

#include "geometry/cell_pieces.hpp"

namespace ostro {

/// Appends the faces between a cell and the next along the axis, unless both are whole, alike and open to
/// each other.
void add_faces_between(CellPieces& low, CellPieces& high, int axis, std::vector<CutFace>& faces);

/// Appends the faces in a side that is part of a face of the domain. The direction is -1 or 1.
void add_outer_faces(CellPieces& cell, int axis, int direction, std::vector<CutFace>& faces);

}  // namespace ostro
