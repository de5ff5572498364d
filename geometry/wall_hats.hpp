// Joins the pieces of wall into patches. The pieces under one vertex that continue each other smoothly form a
// hat, so no hat reaches round a sharp edge or through a thin plate. Hats that lie above each other form a
// patch, and a small hat joins a larger neighbour. The patches' weights add up to 1 all over the wall.
#pragma once

#include <optional>
#include <vector>

#include "geometry/point_tracer.hpp"
#include "geometry/wall_pieces.hpp"

namespace ostro {

class WallHats {
 public:
  struct Found {
    std::uint32_t patch = 0;
    Int3 anchor;    ///< This is the patch's vertex, in the periodic image that is near the cell asked for.
    float fit = 0;  ///< It is higher for a better match.
  };

  /// The pieces must be sorted by vertex.
  WallHats(const Domain& domain, const std::vector<WallPiece>& pieces);

  /// The patches are numbered in the order of their vertices. Some numbers are those of empty patches.
  [[nodiscard]] const std::vector<WallPiece>& patches() const { return patches_; }

  /// Returns whether the patch lies on a face far narrower than a cell, such as a small step or a plate's
  /// rim.
  [[nodiscard]] bool is_narrow(std::uint32_t patch) const {
    return patch < are_narrow_.size() && are_narrow_[patch];
  }

  /// Returns the patch to which the hat at `cell + to_vertex` gives an impact of a link from the cell.
  [[nodiscard]] std::optional<Found> patch_of(Int3 cell, Int3 to_vertex, const Impact& impact) const;
  /// Does the same for a link along `step` that bounces although it meets no surface. It starts at `from`,
  /// measured from the cell's centre.
  [[nodiscard]] std::optional<Found> patch_facing(Int3 cell, Int3 to_vertex, Float3 from, Int3 step) const;

 private:
  struct Piece {
    Int3 vertex;
    Float3 normal, center;
    std::uint32_t hat = 0;
    std::uint16_t body = 0;
  };
  struct Target {
    std::uint32_t hat = 0;
    Int3 step;
  };
  class Neighbourhood;

  void add_hats(std::span<const WallPiece> pieces, std::vector<WallPiece>& hats);
  template <class Fit>
  std::optional<Found> best_at(Int3 cell, Int3 to_vertex, const Fit& fit_of) const;

  Domain domain_;
  std::vector<Piece> pieces_;
  CellIndex index_;
  std::vector<Target> targets_;  ///< Each hat has the one whose patch it joins.
  std::vector<WallPiece> patches_;
  std::vector<bool> are_narrow_;
};

}  // namespace ostro
