// Where a patch asks for the velocity that the law of the wall needs.
#pragma once

#include <algorithm>
#include <span>

#include "solver/physics/cut_walls.hpp"

namespace ostro {

/// The steps from `low` to `high`, both included. It starts as a patch's anchor alone.
struct StepBox {
  Int3 low, high;

  void add(Int3 step) {
    for (int axis = 0; axis < 3; ++axis) {
      low[axis] = std::min(low[axis], step[axis]);
      high[axis] = std::max(high[axis], step[axis]);
    }
  }
  [[nodiscard]] StepBox moved(Int3 step) const { return {low + step, high + step}; }
  /// Returns the greatest distance along an axis between a cell of each box.
  [[nodiscard]] int farthest_from(const StepBox& other) const {
    const Int3 ahead = other.high - low, behind = high - other.low;
    return std::max({ahead.x, ahead.y, ahead.z, behind.x, behind.y, behind.z});
  }
};

/// Sets the patch's sample, at the height above its centre or in the middle of a narrower gap. It takes only
/// cells that open links join to one of `grid_cells`, which are steps from the anchor to fluid on its side.
void place_sample(const Voxelization& geometry, const CutWalls& walls, std::span<const Int3> grid_cells,
                  const StepBox& members, double height, CutPatch& patch);

}  // namespace ostro
