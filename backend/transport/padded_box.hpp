// Where the scalars of one level lie. A rank has one array for each quantity, with a place for each cell of
// its padded boxes, and further places after them.
#pragma once

#include "core/layout.hpp"

namespace ostro {

/// What a place is to the step. Only a rank's own control volumes have a role.
enum class PlaceRole : std::uint8_t {
  none,
  plain_fluid,  ///< All its faces are plain: see solver/transport/mesh/mesh.hpp.
  plain_solid,  ///< It is a whole cell among whole cells of the same conducting body.
  node,
};

/// A rank's share of a level, with a halo of `margin` cells along each axis that the case has.
struct PaddedBox {
  static constexpr int margin = 2;

  CellBox owned;    ///< In the level's cells. It may be empty.
  Place first = 0;  ///< The place of owned.begin. It and the steps are multiples of row_alignment.
  int row_step = 0, layer_step = 0;  ///< From place to place along y and z. The second is 0 in 2D.
  int size = 1;                      ///< The side of its cells, in cells of the finest level.

  [[nodiscard]] OSTRO_INLINE int step_along(int axis) const {
    return axis == 0 ? 1 : axis == 1 ? row_step : layer_step;
  }
  /// The cell may lie in the halo.
  [[nodiscard]] OSTRO_INLINE Place place_of(Int3 cell) const {
    const Int3 offset = cell - owned.begin;
    return Place(first + offset.x + std::int64_t{offset.y} * row_step + std::int64_t{offset.z} * layer_step);
  }
};

}  // namespace ostro
