// The box of cubic cells, and where it lies in metres.
#pragma once

#include <optional>
#include <tuple>

#include "core/vector.hpp"

namespace ostro {

struct Domain {
  int dimensions = 2;
  Int3 cells{1, 1, 1};
  Vec3 origin;  ///< The low corner of the box, half a cell from the first cell's centre.
  double spacing = 1;
  Bool3 periodic;

  /// In 2D the z of every position is 0.
  [[nodiscard]] Vec3 center_of(Int3 cell) const {
    Vec3 position;
    for (int axis = 0; axis < dimensions; ++axis)
      position[axis] = origin[axis] + (cell[axis] + 0.5) * spacing;
    return position;
  }

  /// The cell itself or its periodic image in the box; nothing if it lies beyond a face that is not periodic.
  [[nodiscard]] std::optional<Int3> wrap(Int3 cell) const {
    for (int axis = 0; axis < 3; ++axis) {
      if (cell[axis] >= 0 && cell[axis] < cells[axis]) continue;
      if (!periodic[axis]) return std::nullopt;
      cell[axis] = (cell[axis] % cells[axis] + cells[axis]) % cells[axis];
    }
    return cell;
  }

  /// The cell's number in x-fastest order, without padding.
  [[nodiscard]] std::int64_t number_of(Int3 cell) const {
    return (std::int64_t{cell.z} * cells.y + cell.y) * cells.x + cell.x;
  }
};

/// Whether cell `a` comes before cell `b` in x-fastest order.
inline bool comes_before(Int3 a, Int3 b) { return std::tie(a.z, a.y, a.x) < std::tie(b.z, b.y, b.x); }

}  // namespace ostro
