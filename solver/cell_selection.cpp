#include "solver/cell_selection.hpp"

#include <algorithm>
#include <bit>

#include "streaming/cell_sets.hpp"

namespace ostro {

CellSelection::CellSelection(Device& device, std::span<const Block> blocks, std::span<const Int3> cells)
    : size_(cells.size()) {
  std::size_t found = 0;
  for (const Block& block : blocks) {
    const BlockExtent& extent = block.extent();
    std::vector<CellKey> keys;
    std::vector<std::uint32_t> slots;
    for (std::uint32_t slot = 0; slot < cells.size(); ++slot) {
      const Int3 own = cells[slot] - extent.stored.begin;
      if (!extent.owned.contains(cells[slot]) || !block.is_fluid(own)) continue;
      keys.push_back(extent.layout.key_of(own));
      slots.push_back(slot);
    }
    found += keys.size();
    keys_.emplace_back(device, keys);
    slots_.emplace_back(device, slots);
  }
  if (found != cells.size())
    throw Error(ExitCode::bad_input, "a cell to be sampled is solid or outside the domain");
}

std::vector<Int3> monitored_cells(const CellMask& solid) {
  const CellMask fluid = complement(solid);
  const std::int64_t count = fluid.count();
  const std::int64_t spacing =
      std::max<std::int64_t>({1, std::min<std::int64_t>(16, count / 1024), count / 65536});
  std::vector<Int3> cells;
  const auto next_wanted = [&] {  // One from each run of `spacing` cells, placed by the golden ratio.
    const std::uint64_t run = cells.size();
    return std::int64_t(run * spacing + (std::uint64_t{std::uint32_t(run * 0x9e3779b9U)} * spacing >> 32));
  };

  std::int64_t passed = 0, wanted = 0;
  for_each_cell({{}, {fluid.row_words(), fluid.extents().y, fluid.extents().z}}, [&](Int3 at) {
    const CellMask::Word word = fluid.row(at.y, at.z)[at.x];
    const std::int64_t after = passed + std::popcount(word);
    for (; wanted < after; wanted = next_wanted()) {
      CellMask::Word rest = word;
      for (std::int64_t skipped = passed; skipped < wanted; ++skipped) rest &= rest - 1;
      cells.push_back({32 * at.x + std::countr_zero(rest), at.y, at.z});
    }
    passed = after;
  });
  return cells;
}

}  // namespace ostro
