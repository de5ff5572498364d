// How a domain is split into blocks, and what they copy to each other after a pass.
//
// A block stores the cells that it owns and a halo around them. The kernels know nothing of halos: they
// update every stored cell and treat the block's edges as walls. What that gets wrong creeps inward one cell
// a step, so a halo h cells wide shields the owned cells for h steps, and is then copied afresh from its
// owners.
#pragma once

#include <vector>

#include "core/domain.hpp"
#include "core/layout.hpp"

namespace ostro {

struct BlockExtent {
  CellBox owned;   ///< In the domain's cells.
  CellBox stored;  ///< With the halo, which may reach across periodic faces.
  GridLayout layout;
};

/// A box of one block's owned cells, and where it lies in another's halo. Both are in the blocks' own cells.
struct HaloTransfer {
  int from_block = 0, to_block = 0;
  Int3 from, to;
  Int3 extents;
};

struct HaloPlan {
  std::vector<BlockExtent> blocks;      ///< x fastest.
  std::vector<HaloTransfer> transfers;  ///< Faces, edges and corners; in order of to_block.
};

/// Splits each axis into `counts` nearly equal parts. A periodic axis that is not split wraps in the kernels,
/// but for an x that is no multiple of the row alignment: that block is its own neighbour.
HaloPlan plan_halos(const Domain& domain, Int3 counts, int halo_width);

}  // namespace ostro
