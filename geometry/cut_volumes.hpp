// The pieces into which bodies cut the cells of a grid, and the faces between them, for finite volumes.
// Lengths are in cells, and cell centres lie on the whole numbers.
#pragma once

#include <vector>

#include "geometry/voxelize.hpp"

namespace ostro {

/// What a piece is filled with: the fluid, or the body with this number. Where bodies overlap, the later
/// wins.
using Filling = std::int32_t;
inline constexpr Filling filled_with_fluid = -1;

/// Piece 0 of a cell holds its centre, and is fluid exactly if Voxelization::solid says so. A whole cell has
/// no other. Where a thin wall passes through the centre, piece 0 may be empty, with no volume and no faces.
struct PieceId {
  Int3 cell;
  int piece = 0;

  bool operator==(const PieceId&) const = default;
};

/// A connected part of a cell that is not whole.
struct CutPiece {
  PieceId id;
  Filling filling = filled_with_fluid;
  double volume = 0;
  Vec3 centroid;  ///< From its cell's centre.

  bool operator==(const CutPiece&) const = default;
};

/// A nearly flat face between two pieces, of one cell or of two that share a side. Walls that meet at a sharp
/// edge, or that face each other, are separate faces.
struct CutFace {
  /// The second's cell is the first's, or the next along one axis in either direction. It is not wrapped, and
  /// so lies outside the domain if the face is part of one of the domain's, periodic or not.
  PieceId first, second;
  Vec3 area;          ///< It points from the first to the second. A piece's outward areas add up to zero.
  Vec3 centroid;      ///< From the centre of the first's cell.
  double wetted = 0;  ///< Its true area, which is at least the length of `area`.
  /// The body whose surface it is, where that is a wall with no thickness between two pieces of fluid.
  Filling thin_wall = filled_with_fluid;

  bool operator==(const CutFace&) const = default;
};

/// The solid cells of one row with begin <= x < end have their centres in this body.
struct BodyRun {
  int y = 0, z = 0, begin = 0, end = 0;
  Filling body = 0;
};

struct CutVolumes {
  std::vector<CutPiece> pieces;  ///< They are sorted by z, y, x and piece.
  /// All faces but the whole, open sides between two whole cells of one filling, and those between a whole
  /// cell and a face of the domain that is not periodic. Each is listed once, in the order of its first.
  /// A face toward a cell that was not asked for may name a piece that is not listed.
  std::vector<CutFace> faces;
  std::vector<BodyRun> runs;  ///< They are sorted by z, y and x.
};

/// Cuts the cells within `margin` of the geometry's share, across periodic faces too. Each gets the same bits
/// for any share and any number of threads. With `wanted`, only those cells need be cut.
CutVolumes cut_volumes(const Domain& domain, std::span<const Body> bodies, const Voxelization& geometry,
                       int margin, const CellMask* wanted = nullptr);

}  // namespace ostro
