#include "solver/level/cell_selection.hpp"

#include <algorithm>
#include <bit>

namespace ostro {

CellSelection::CellSelection(Device& device, std::span<const Block> blocks, std::span<const Int3> cells)
    : is_own_(cells.size()) {
  for (const Block& block : blocks) {
    const BlockExtent& extent = block.extent();
    std::vector<CellKey> keys;
    std::vector<std::uint32_t> slots;
    for (std::uint32_t slot = 0; slot < cells.size(); ++slot) {
      const Int3 own = cells[slot] - extent.stored.begin;
      if (!extent.owned.contains(cells[slot]) || !block.is_fluid(own)) continue;
      keys.push_back(extent.layout.key_of(own));
      slots.push_back(slot);
      is_own_[slot] = true;
    }
    keys_.emplace_back(device, keys);
    slots_.emplace_back(device, slots);
  }
}

void CellSelection::clear_others(std::span<std::byte> values) const {
  for (std::size_t slot = 0; slot < size(); ++slot) {
    const std::size_t bytes = values.size() / size();
    if (!is_own_[slot]) std::ranges::fill(values.subspan(slot * bytes, bytes), std::byte{});
  }
}

std::vector<Int3> monitored_cells(Ranks& ranks, std::span<const Stretch> stretches, const CellMask& solid) {
  const std::int64_t count = stretches.back().fluid_before + stretches.back().fluid;
  const std::int64_t spacing =
      std::max<std::int64_t>({1, std::min<std::int64_t>(16, count / 1024), count / 65536});
  // One from each run of `spacing` fluid cells, placed by the golden ratio.
  const auto wanted_in = [&](std::uint64_t run) {
    return std::int64_t(run * spacing + (std::uint64_t{std::uint32_t(run * 0x9e3779b9U)} * spacing >> 32));
  };
  const auto first_run_from = [&](std::int64_t cell) {
    return cell / spacing + (wanted_in(cell / spacing) < cell ? 1 : 0);
  };

  std::vector<Int3> cells(first_run_from(count));
  for (const Stretch& stretch : stretches) {
    if (stretch.rank != ranks.rank()) continue;
    std::int64_t passed = stretch.fluid_before, run = first_run_from(passed);
    const auto [begin, end] = stretch.cells;
    for_each_cell({begin, {solid.row_words(), end.y, end.z}}, [&, row_end = end.x](Int3 at) {
      const int width = std::min(32, row_end - 32 * at.x);
      const CellMask::Word fluid = ~solid.row(at.y, at.z)[at.x] & ~CellMask::Word{0} >> (32 - width);
      const std::int64_t after = passed + std::popcount(fluid);
      for (; wanted_in(run) < after; ++run) {
        CellMask::Word rest = fluid;
        for (std::int64_t skipped = passed; skipped < wanted_in(run); ++skipped) rest &= rest - 1;
        cells[run] = {32 * at.x + std::countr_zero(rest), at.y, at.z};
      }
      passed = after;
    });
  }
  ranks.merge(std::span(cells));
  return cells;
}

}  // namespace ostro
