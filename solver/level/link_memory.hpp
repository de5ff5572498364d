// A copy on the host of what the boundaries remember in a rank's own cells, by z, y, x, direction and slot.
#pragma once

#include <array>
#include <span>
#include <vector>

#include "solver/level/block.hpp"

namespace ostro {

class LinkMemory {
 public:
  /// Holds nothing, and so gives every value its first.
  LinkMemory() = default;
  /// Holds the values that go with buffer `which`, or only those that a checkpoint of format 1 or 2 has.
  LinkMemory(std::span<const Block> blocks, int which, bool outflow_means_only = false);

  /// For whole layers, or rows of one layer.
  std::span<double> values_in(const CellBox& stretch);
  /// Gives the blocks' own cells these values, and the first value of its kind where there is none.
  void put_into(std::span<const Block> blocks, int which) const;

 private:
  using Name = std::array<int, 4>;

  static Name name_of(const Remembered& value) {
    return {value.cell.z, value.cell.y, value.cell.x,
            BoundaryMemory::values_a_link * value.direction + value.slot};
  }
  [[nodiscard]] std::size_t position_of(const Name& name) const;

  std::vector<Name> names_;
  std::vector<double> values_;
};

}  // namespace ostro
