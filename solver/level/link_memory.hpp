// A copy on the host of what the boundaries remember in a rank's own cells, by z, y, x, direction and slot.
#pragma once

#include <array>
#include <span>
#include <vector>

#include "solver/level/stored_field.hpp"

namespace ostro {

class LinkMemory {
 public:
  /// This one holds nothing, so it puts every value back to that of step 0.
  LinkMemory() = default;
  /// Copies one buffer of a field on links, or only those of its values that a checkpoint of format 2 has.
  LinkMemory(const StoredField& field, int which, bool outflow_means_only = false);

  /// `rows` are whole layers, or rows of one layer.
  std::span<double> values_in(const CellBox& rows);
  /// Gives the blocks' own cells these values, in both buffers. Where there is none they get that of step 0.
  void put_into(const StoredField& field) const;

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
