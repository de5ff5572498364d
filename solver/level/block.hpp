// One block's memory on the device: its two buffers, its links, and the cell lists of its passes.
#pragma once

#include <map>
#include <vector>

#include "core/cell_mask.hpp"
#include "solver/level/block_links.hpp"
#include "solver/level/machine.hpp"

namespace ostro {

class Block {
 public:
  Block(const Machine& machine, const Domain& domain, const BlockExtent& extent, bool sparse,
        const CellMask& solid);

  /// Takes these in place of any before, and is then ready for one step a pass. What they remember is lost.
  void set_links(BlockLinks links, const Boundaries& boundaries);
  /// Names the cells of the zone that are to be listed, or says that the zone is everywhere. True if that is
  /// a change, which leaves the block ready for one step a pass only.
  bool set_zone(CellMask listed, bool is_everywhere);
  /// Works out the terms of one driver's links afresh.
  void update_links(Boundaries& boundaries, std::uint32_t driver);

  [[nodiscard]] const BlockExtent& extent() const { return extent_; }
  [[nodiscard]] bool is_fluid(Int3 cell) const { return !solid_[cell]; }
  [[nodiscard]] Place place_of(Int3 cell) const;
  /// One past the last place of the cells up to this one.
  [[nodiscard]] Place place_after(Int3 cell) const {
    return place_of(cell) + (host_index_.empty() || is_fluid(cell) ? 1 : 0);
  }
  [[nodiscard]] Buffer buffer(int which) const { return {buffers_[which].data(), stride_, index_.data()}; }
  [[nodiscard]] const BlockLinks& links() const { return host_links_; }
  /// What the boundaries remember, for each buffer.
  [[nodiscard]] const DeviceArray<double>& memory(int which) const { return memories_[which]; }
  /// The mass that the walls owe the block's own cells.
  void for_each_debt(int which, const std::function<void(Int3 cell, double debt)>& visit) const;

  /// Makes the lists for passes of `depth` steps. Refuses if they would hold more than `most_share` of the
  /// cells or not fit in memory.
  bool prepare_depth(int depth, double most_share = 1);
  void release_depth(int depth) { shells_.erase(depth); }

  /// A pass from buffer `current` to the other, less its medium, surfaces and rows.
  /// It writes the owned layers.
  [[nodiscard]] Pass pass(const Window& window, int current) const;
  /// For a part of such a pass. Its ends must be within most_steps_per_pass layers of a halo, or the block's
  /// own.
  [[nodiscard]] LayerRange layers(int depth, int begin, int end) const;
  /// Less its force.
  [[nodiscard]] FieldView view(int current) const;

 private:
  struct Shell {
    DeviceArray<CellKey> cells;
    DeviceArray<RestingLinks> resting;
    DeviceArray<Chunk> chunks;
    DeviceArray<IndexWord> index;
    DeviceArray<std::uint32_t> reserved;
    DeviceArray<std::byte> stages[2];
    std::int64_t stride = 0;
    std::vector<int> first_chunk;  ///< For each layer, and one past the last.
  };

  void copy_solid_cells(const Domain& domain, const CellMask& solid);
  void make_chunks(std::span<const CellKey> cells, Shell& shell) const;
  [[nodiscard]] std::size_t bytes_for(std::int64_t stride) const;

  const Machine* machine_;
  BlockExtent extent_;
  int last_axis_;
  CellMask solid_;
  CellMask zone_;  ///< It has no extents unless part of the domain is a zone.
  bool zone_is_everywhere_ = false;
  std::vector<IndexWord> host_index_;  ///< Empty unless the block stores its fluid cells only.
  BlockLinks host_links_;
  std::int64_t stride_ = 0;

  DeviceArray<std::byte> buffers_[2];
  DeviceArray<IndexWord> index_;
  DeviceArray<std::uint32_t> solid_words_;
  DeviceArray<Link> links_;
  DeviceArray<LinkTerms> terms_;
  DeviceArray<double> memories_[3];  ///< The last is Pass::spare_memory.
  DeviceArray<WallCell> wall_cells_;
  DeviceArray<double> sliding_;
  DeviceArray<float> kappas_;
  std::map<int, Shell> shells_;  ///< By depth.
};

}  // namespace ostro
