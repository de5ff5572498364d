// Where a population lies in memory, and which cells are a cell's neighbours.
//
// Storage is direction-major: population i of the cell at place p is data[i * stride + p]. A dense buffer has
// a place for every cell, in padded and aligned rows. A compact buffer has places for a set of cells only, in
// the same order; a cell's place is then its number within the set, found from a bit mask with running
// counts.
#pragma once

#include <cstdint>

#include "core/portable.hpp"
#include "core/vector.hpp"

namespace ostro {

/// A cell's place in a buffer.
using Place = std::uint32_t;
/// A cell's bit in a CellMask of the grid. Keys rise with z, y and x.
using CellKey = std::uint32_t;

/// Rows are padded to a multiple of this many cells: the widest SIMD pack.
inline constexpr int row_alignment = 16;
/// Places and keys are 32 bits wide, so a larger grid is split into blocks.
inline constexpr std::int64_t most_cells_in_a_block = std::int64_t{1} << 31;

struct GridLayout {
  Int3 cells{1, 1, 1};
  Bool3 periodic;  ///< An axis that is not periodic has a resting wall at each end.

  [[nodiscard]] OSTRO_INLINE int pitch() const {
    return round_up(cells.x, cells.x > 320 ? 32 : row_alignment);
  }
  [[nodiscard]] OSTRO_INLINE int row_words() const { return divide_up(cells.x, 32); }
  [[nodiscard]] OSTRO_INLINE unsigned rows() const { return unsigned(cells.y) * unsigned(cells.z); }
  [[nodiscard]] OSTRO_INLINE std::int64_t places() const { return std::int64_t{pitch()} * rows(); }

  [[nodiscard]] OSTRO_INLINE unsigned row_of(Int3 cell) const { return unsigned(cell.z) * cells.y + cell.y; }
  [[nodiscard]] OSTRO_INLINE Place place_of(Int3 cell) const { return row_of(cell) * pitch() + cell.x; }
  [[nodiscard]] OSTRO_INLINE unsigned word_of(Int3 cell) const {
    return row_of(cell) * row_words() + (cell.x >> 5);
  }
  [[nodiscard]] OSTRO_INLINE CellKey key_of(Int3 cell) const {
    return row_of(cell) * row_words() * 32 + cell.x;
  }

  [[nodiscard]] OSTRO_INLINE Int3 cell_of(CellKey key) const {
    const unsigned width = row_words() * 32, row = key / width;
    const unsigned z = cells.z == 1 ? 0 : row / unsigned(cells.y);
    return {int(key - row * width), int(row - z * cells.y), int(z)};
  }

  /// Whether a step of -1, 0 or 1 along each axis passes through a wall.
  [[nodiscard]] OSTRO_INLINE bool crosses_wall(Int3 cell, Int3 step) const {
    return (!periodic.x && leaves(cell.x, step.x, cells.x)) ||
           (!periodic.y && leaves(cell.y, step.y, cells.y)) ||
           (!periodic.z && leaves(cell.z, step.z, cells.z));
  }

  [[nodiscard]] OSTRO_INLINE bool is_inner(Int3 cell, int dimensions) const {
    return cell.x > 0 && cell.x < cells.x - 1 && cell.y > 0 && cell.y < cells.y - 1 &&
           (dimensions == 2 || (cell.z > 0 && cell.z < cells.z - 1));
  }

  /// The cell that such a step leads to. It wraps at walls too, so it is always a cell of the grid.
  [[nodiscard]] OSTRO_INLINE Int3 neighbour(Int3 cell, Int3 step) const {
    return {move(cell.x, step.x, cells.x), move(cell.y, step.y, cells.y), move(cell.z, step.z, cells.z)};
  }

  static OSTRO_INLINE bool leaves(int index, int step, int size) {
    return (step < 0 && index == 0) || (step > 0 && index == size - 1);
  }

  static OSTRO_INLINE int move(int index, int step, int size) {
    return !leaves(index, step, size) ? index + step : step < 0 ? size - 1 : 0;
  }
};

/// 32 cells of a set, and how many of its cells come before them.
struct alignas(8) IndexWord {
  std::uint32_t members = 0;
  Place before = 0;
};

/// The populations of a grid at one time. It does not own its memory.
struct Buffer {
  void* data = nullptr;
  std::int64_t stride = 0;
  const IndexWord* index = nullptr;  ///< Null for a dense buffer.

  /// A cell outside a compact buffer's set gets a place that may be read, and whose values mean nothing.
  [[nodiscard]] OSTRO_INLINE Place place_of(const GridLayout& layout, Int3 cell) const {
    if (index == nullptr) return layout.place_of(cell);
    const IndexWord word = index[layout.word_of(cell)];
    return word.before + count_bits(word.members & ((1U << (cell.x & 31)) - 1));
  }

  template <class Stored>
  [[nodiscard]] OSTRO_INLINE Stored* direction(int i) const {
    return static_cast<Stored*>(data) + i * stride;
  }
};

/// The cells that have a viscosity or a force of their own, with those values. It does not own its memory.
struct Zone {
  /// Real values by place. Either both rates are null or neither is.
  const void *omega = nullptr, *omega_odd = nullptr;
  const void* force = nullptr;  ///< Real values by axis and place, which multiply StepForce::in_zone.
  std::int64_t stride = 0;
  const IndexWord* index = nullptr;  ///< Null if the zone holds every cell, at its place in a dense buffer.

  [[nodiscard]] OSTRO_INLINE bool exists() const { return stride > 0; }
  [[nodiscard]] OSTRO_INLINE bool is_everywhere() const { return exists() && index == nullptr; }
  [[nodiscard]] OSTRO_INLINE bool holds(const GridLayout& layout, Int3 cell) const {
    return exists() && (index == nullptr || (index[layout.word_of(cell)].members >> (cell.x & 31) & 1U) != 0);
  }
  [[nodiscard]] OSTRO_INLINE Place place_of(const GridLayout& layout, Int3 cell) const {
    return Buffer{nullptr, stride, index}.place_of(layout, cell);
  }
};

/// The stride for so many places. It is an odd multiple of 64, which keeps the directions in different cache
/// sets, and leaves room past the last place.
inline std::int64_t stride_for(std::int64_t places) {
  return places < 65536 ? round_up<std::int64_t>(places, 128) + 64
                        : round_up<std::int64_t>(places, 1024) + 1088;
}

OSTRO_INLINE bool has_cell(const std::uint32_t* mask, const GridLayout& layout, Int3 cell) {
  return ((mask[layout.word_of(cell)] >> (cell.x & 31)) & 1U) != 0;
}

}  // namespace ostro
