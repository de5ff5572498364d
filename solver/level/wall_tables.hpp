// One block's tables of the wall model. They are made in two stages, since the places in the pool depend on
// the shell, and the shell on the cells that the tables read.
#pragma once

#include <span>
#include <vector>

#include "core/cell_mask.hpp"
#include "solver/physics/boundaries.hpp"
#include "solver/physics/cut_walls.hpp"
#include "streaming/halo_plan.hpp"

namespace ostro {

struct FragmentCell {
  Int3 in_block, cell;  ///< It is given in the block's coordinates and in the domain's.
  int number = 1;       ///< It runs from 1 to 3.
  bool is_owned = false;
};

/// The transfers of each node, and the members of each patch, are in the order of their directions.
struct ResolvedWalls {
  PoolLayout pool;
  std::size_t pool_size = 0;   ///< It counts floats.
  std::vector<CutNode> nodes;  ///< There is one for each of WallTables::cells().
  std::vector<Fragment> fragments;
  std::vector<Transfer> transfers;
  std::vector<WallPatch> patches;
  std::vector<PatchOverlap> overlaps;
};

/// It keeps no reference to what it was made from.
class WallTables {
 public:
  WallTables() = default;
  /// The block's halos must be wall_model_reach wide.
  WallTables(const CutWalls& walls, const BlockExtent& extent, Boundaries& boundaries);

  /// Gives the grid nodes that the block owns, in rising order.
  [[nodiscard]] const std::vector<CellKey>& cells() const { return cells_; }
  /// Tells whether the links of one of those cells replace its populations. If not, its transfers take their
  /// fluxes.
  [[nodiscard]] bool is_whole(std::size_t node) const { return are_whole_[node]; }
  /// Sets each cell of the block whose populations a transfer reads.
  void add_sources(CellMask& set) const;
  /// Gives all fragments in the block and its halos, in the order of their keys and numbers.
  [[nodiscard]] const std::vector<FragmentCell>& fragment_cells() const { return fragment_cells_; }
  /// Fragment k gets the place shell_cells + k, and 6 or 10 values of memory after those of fragment k - 1.
  [[nodiscard]] ResolvedWalls resolve(std::span<const IndexWord> shell, std::size_t shell_cells,
                                      std::size_t first_memory, std::span<const Link> links) const;

 private:
  class Builder;

  /// A transfer whose place in the pool is not yet known.
  struct Term {
    enum Kind : std::uint8_t { cell, fragment, patch, link };

    std::uint32_t source = 0;  ///< This is the number of a fragment or a patch, or else a cell's key.
    std::uint16_t share = 0;
    std::uint8_t direction = 0;
    std::uint8_t from : 5 = 0;
    std::uint8_t kind : 2 = cell;
  };

  int directions_ = 0, moments_ = 0;
  std::vector<CellKey> cells_;
  std::vector<bool> are_whole_;
  std::vector<FragmentCell> fragment_cells_;
  std::vector<CutNode> nodes_;
  std::vector<Fragment> fragments_;
  std::vector<Term> terms_;
  std::vector<WallPatch> patches_;
  std::vector<PatchOverlap> overlaps_;
};

}  // namespace ostro
