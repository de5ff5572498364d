// Where code for one instruction set meets the threads that run it.
#pragma once

#include <cstddef>
#include <memory>

#include "backend/device.hpp"
#include "backend/pass.hpp"

namespace ostro::cpu {

/// One thread's work on one window.
struct TileJob {
  CellBox cells;  ///< x runs over whole multiples of the row alignment.
  std::byte* rings =
      nullptr;  ///< The thread's own memory: RingShape::values stored values for each inner stage.
  bool bypass_cache = false;  ///< Whether the grid is too large for its stores to be found there again.
};

/// An inner stage of a window keeps each direction's latest rows in a ring: a layer's worth and a few more,
/// or two layers' worth for a direction that moves along the march.
struct RingShape {
  int pitch, layer_rows, short_rows, long_rows;

  OSTRO_INLINE RingShape(int dimensions, const Window& window)
      : pitch(window.tile.x + 3 * row_alignment),
        layer_rows(dimensions == 3 ? window.tile.y + 2 * window.depth - 2 : 1),
        short_rows(layer_rows + (dimensions == 3 ? 3 : 1)),
        long_rows(short_rows + layer_rows) {}
  [[nodiscard]] OSTRO_INLINE std::size_t values(int directions) const {
    return std::size_t(long_rows) * pitch * directions;
  }
};

struct Kernels {
  int dimensions, directions, stored_bytes;
  /// Each has the plain variant first, and then the general one.
  void (*dense[2])(const Pass&, const TileJob&);
  void (*listed[2])(const Sweep&, Chunk);
};

std::unique_ptr<Stepper> make_stepper(Device& device, const Kernels& kernels);

}  // namespace ostro::cpu
