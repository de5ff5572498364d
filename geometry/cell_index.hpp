// Finds cells in a sorted list of them.
#pragma once

#include <algorithm>
#include <numeric>
#include <vector>

#include "core/vector.hpp"

namespace ostro {

class CellIndex {
 public:
  struct Range {
    std::uint32_t begin = 0, end = 0;

    [[nodiscard]] bool empty() const { return begin == end; }
  };

  CellIndex() = default;
  /// The items must be in the order of z, y and x. Several may have the same cell.
  template <class Item>
  CellIndex(Int3 extents, const std::vector<Item>& items, Int3 Item::*cell)
      : rows_(extents.y), first_in_row_(std::size_t(extents.y) * extents.z + 1) {
    xs_.reserve(items.size());
    for (const Item& item : items) {
      xs_.push_back((item.*cell).x);
      ++first_in_row_[row_of(item.*cell) + 1];
    }
    std::partial_sum(first_in_row_.begin(), first_in_row_.end(), first_in_row_.begin());
  }

  /// Returns the numbers of the items in `count` cells of a row.
  [[nodiscard]] Range find(Int3 first, int count = 1) const {
    const auto row_end = xs_.begin() + first_in_row_[row_of(first) + 1];
    const auto begin = std::lower_bound(xs_.begin() + first_in_row_[row_of(first)], row_end, first.x);
    auto end = begin;
    while (end != row_end && *end < first.x + count) ++end;
    return {std::uint32_t(begin - xs_.begin()), std::uint32_t(end - xs_.begin())};
  }

 private:
  [[nodiscard]] std::size_t row_of(Int3 cell) const { return std::size_t(cell.z) * rows_ + cell.y; }

  int rows_ = 0;
  std::vector<std::uint32_t> first_in_row_;
  std::vector<int> xs_;
};

}  // namespace ostro
