// The pieces of one cell, and the faces between them. Coordinates are from the cell's centre.
#pragma once

#include <vector>

#include "geometry/cell_partition.hpp"

namespace ostro {

struct CellPiece {
  Filling filling = filled_with_fluid;
  double volume = 0;
  Vec3 moment;
  Vec3 side_area;  ///< The sum of the outward areas of the faces that it has been given in the cell's sides.
  bool reaches_side = false;
};

struct InnerFace {
  int first = 0, second = 0;
  Vec3 area;
  AreaMoment wetted;
  Filling thin_wall = filled_with_fluid;
};

struct CellPieces {
  Int3 cell;
  PlaneTree tree;  ///< Its leaves have the numbers of their pieces.
  std::vector<CellPiece> pieces;
  std::vector<InnerFace> faces;
  AlignedWalls aligned;
  std::vector<ThinTriangle> thin;

  [[nodiscard]] bool is_whole() const { return pieces.size() == 1; }
};

/// Joins the parts into pieces. Piece 0 has the filling `center`, and the others follow from large to small.
/// If no part has that filling, piece 0 is empty if it may be, and is otherwise the whole cell.
CellPieces join_parts(Int3 cell, CellPartition partition, Filling center, bool may_be_empty);

/// Once all sides have their faces, this adjusts the inner faces so that each piece is closed, and appends
/// the result.
void close_pieces(CellPieces& cell, CutVolumes& result);

}  // namespace ostro
