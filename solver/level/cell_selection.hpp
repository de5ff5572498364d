// Chosen fluid cells of the domain, as the kernels of this rank's blocks need them.
#pragma once

#include <span>
#include <vector>

#include "solver/level/block.hpp"

namespace ostro {

class CellSelection {
 public:
  CellSelection() = default;
  /// Each cell has a slot, its place in `cells`. Those that are solid or another rank's are passed over.
  CellSelection(Device& device, std::span<const Block> blocks, std::span<const Int3> cells);

  [[nodiscard]] std::size_t size() const { return is_own_.size(); }
  [[nodiscard]] std::int64_t own_cells() const { return std::ranges::count(is_own_, true); }
  [[nodiscard]] CellPicks picks(std::size_t block) const {
    return {keys_[block].data(), slots_[block].data(), int(keys_[block].size())};
  }
  /// Zeroes the slots that were passed over, in an array with equally many bytes for each.
  void clear_others(std::span<std::byte> values) const;

 private:
  std::vector<bool> is_own_;
  std::vector<DeviceArray<CellKey>> keys_;
  std::vector<DeviceArray<std::uint32_t>> slots_;
};

}  // namespace ostro
