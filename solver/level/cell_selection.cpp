#include "solver/level/cell_selection.hpp"

#include <algorithm>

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

}  // namespace ostro
