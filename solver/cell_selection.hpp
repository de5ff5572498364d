// Chosen fluid cells of the domain, as each block's kernels need them.
#pragma once

#include <span>
#include <vector>

#include "solver/block.hpp"

namespace ostro {

class CellSelection {
 public:
  CellSelection() = default;
  /// Throws Error (bad input) for a cell that is solid or outside the domain.
  CellSelection(Device& device, std::span<const Block> blocks, std::span<const Int3> cells);

  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] CellPicks picks(std::size_t block) const {
    return {keys_[block].data(), slots_[block].data(), int(keys_[block].size())};
  }

 private:
  std::size_t size_ = 0;
  std::vector<DeviceArray<CellKey>> keys_;
  std::vector<DeviceArray<std::uint32_t>> slots_;
};

/// An even but irregular spread of the fluid cells, which stands for the field in the checks made while a run
/// goes on: a sixteenth of them, but 1,024 at least and about 65,536 at most. Checkpoints depend on this
/// choice.
std::vector<Int3> monitored_cells(const CellMask& solid);

}  // namespace ostro
