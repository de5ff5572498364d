// One end of a halo transfer, as places in a block's memory. Both ends list their cells in the same order.
#pragma once

#include <vector>

#include "solver/level/block.hpp"

namespace ostro {

struct HaloSide {
  std::vector<Place> cells;  ///< The fluid ones.
  std::vector<Place> links;  ///< In BoundaryMemory.

  /// Both take a box of the block's cells.
  void add_cells(const Block& block, const CellBox& box) {
    for_each_cell(box, [&](Int3 cell) {
      if (block.is_fluid(cell)) cells.push_back(block.place_of(cell));
    });
  }
  void add_links(const Block& block, const CellBox& box) {
    for (const Remembered& value : block.links().remembered) {
      if (box.contains(value.in_block)) links.push_back(value.index);
    }
  }
};

}  // namespace ostro
