// The links of one block's cells, halo included, as the listed kernel takes them.
#pragma once

#include <map>
#include <span>
#include <vector>

#include "backend/pass.hpp"
#include "solver/physics/boundaries.hpp"
#include "streaming/halo_plan.hpp"

namespace ostro {

/// A value in BoundaryMemory.
struct Remembered {
  std::uint32_t index = 0;  ///< In its block's array.
  Int3 cell;                ///< In the domain.
  Int3 in_block;
  std::uint8_t direction = 0;  ///< Of its link; 0 for a wall cell's debt.
  std::uint8_t slot = 0;
  bool owned = false;
  bool is_outflow_mean = false;  ///< Of a link that a mirror can reflect.
};

/// A link whose terms come from a value of the case, which may change between steps.
struct DrivenLink {
  std::uint32_t index = 0;
  Crossing crossing;
};

/// All in order of their cells.
struct BlockLinks {
  std::vector<Link> links;
  std::vector<LinkTerms> terms;
  std::vector<Remembered> remembered;
  std::uint32_t first_debt = 0;  ///< In BoundaryMemory. The others follow, in the order of the wall cells.
  std::uint32_t first_curvature = 0, memory_size = 0;  ///< As in LinkTable. These follow the debts.
  std::vector<WallCell> wall_cells;
  /// The links among WallCell::other_links, each with its wall cell.
  std::vector<std::pair<std::uint32_t, std::uint32_t>> sliding_links;
  /// Whether rules may read any population of a neighbour, anywhere. It is the same for all blocks.
  bool reads_whole_cells = false;
  std::vector<CellKey> resting_cells;
  std::vector<RestingLinks> resting;
  std::vector<float> kappas;
  std::map<std::uint32_t, std::vector<DrivenLink>> driven;  ///< By Boundaries::driver_of.

  /// LinkTable::sliding
  [[nodiscard]] std::vector<double> sliding(const Boundaries& boundaries) const;
  /// The cells that have any.
  [[nodiscard]] CellMask cells(Int3 extents) const;
  /// These two are for a list that holds all of those cells. No chunk spans one of the rising `breaks`.
  [[nodiscard]] std::vector<Chunk> chunks_of(std::span<const CellKey> list,
                                             std::span<const CellKey> breaks) const;
  [[nodiscard]] std::vector<RestingLinks> resting_links_of(std::span<const CellKey> list) const;
};

/// `probes` are the domain's cells whose moments each step records.
BlockLinks make_block_links(const Case& flow, const BlockExtent& extent, const Crossings& crossings,
                            Boundaries& boundaries, std::span<const Int3> probes);

}  // namespace ostro
