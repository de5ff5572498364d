// Which points of each cell lie in the fluid, as far as some of a scene's bodies decide it.
#pragma once

#include <vector>

#include "geometry/cell_index.hpp"
#include "geometry/scene.hpp"

namespace ostro {

/// Splits rows, which may reach past periodic faces, along planes whose distance from the origin is a
/// multiple of `size`. The tiles come in the same order on all ranks.
std::vector<CellBox> tiles_of(const Domain& domain, const CellBox& rows, Int3 size);

class PointCover {
 public:
  struct MixedCell {
    Int3 cell;
    PointSet fluid;
  };

  /// `counts` tells for each body whether it takes part. The cover keeps a view of the scene.
  PointCover(const Scene& scene, std::vector<bool> counts, const CellBox& rows);

  [[nodiscard]] const Scene& scene() const { return scene_; }
  [[nodiscard]] const CellBox& rows() const { return rows_; }
  [[nodiscard]] bool counts(int body) const { return counts_[body]; }
  /// Returns the cells that have both fluid and solid points.
  [[nodiscard]] std::span<const MixedCell> mixed_cells() const { return mixed_; }
  /// The cell may lie past a periodic face. Past any other face, and past the rows, all points are fluid.
  [[nodiscard]] const PointSet& fluid(Int3 cell) const;

 private:
  std::vector<MixedCell> cover_tile(const CellBox& tile, const PointLines& lines);

  const Scene& scene_;
  std::vector<bool> counts_;
  CellBox rows_;
  CellMask covered_;  ///< These cells have no fluid point.
  std::vector<MixedCell> mixed_;
  CellIndex index_;
  PointSet none_, all_ = PointSet::all();
};

}  // namespace ostro
