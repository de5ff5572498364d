// The stencil facility. A stencil task is called for each cell of a box, with the cell's neighbourhood: the
// values up to three cells away along each axis.
//
// On a CPU the neighbourhood points into the patch, which fits the cache. On a GPU a block of threads first
// copies a tile and its halo to shared memory, and it points there.
#pragma once

#include "backend/grid/patch.hpp"

namespace ostro {

/// Where a sum is taken, this marks an active cell that a moving body covers. Stencils stop at it.
inline constexpr int covered_mark = solid_mark + 1;

struct Neighbourhood {
  const double* centre;
  Triple<std::int64_t> step;
  std::int64_t plane_size;

  OSTRO_INLINE Neighbourhood(const Patch& patch, Int3 cell)
      : centre(&patch(0, cell)), step(patch.step), plane_size(patch.plane_size) {}

  OSTRO_INLINE double operator()(int plane, int axis = 0, int offset = 0) const {
    return centre[plane * plane_size + offset * (axis == 0 ? 1 : axis == 1 ? step.y : step.z)];
  }
  [[nodiscard]] OSTRO_INLINE bool is_solid() const { return *centre == solid_mark; }

  /// How many fluid cells, up to `most`, lie in that direction before a wall.
  [[nodiscard]] OSTRO_INLINE int clearance(int axis, int sign, int most) const {
    int cells = 0;
    for (; cells < most; ++cells) {
      const double next = (*this)(FlowPlane::walls, axis, sign * (cells + 1));
      if (next != 0 && (int(next) & (solid_mark | plate_mark(axis, -sign))) != 0) break;
    }
    return cells;
  }
};

/// The cells that a task is called for, and what it may read. The patch holds them and their reach.
struct Stencil {
  Patch input;
  int planes = 1;
  Int3 reach;
  CellBox cells;
};

/// A stencil's cells in tiles, with a thread for each cell of a tile.
struct StencilTiles {
  static constexpr int threads = 256;
  static constexpr std::size_t most_bytes = 62
                                            << 10;  ///< What every GPU can give a block, less a reduction's.

  Stencil stencil;
  Int3 shape, counts;

  /// Takes the widest shape that fits.
  explicit StencilTiles(const Stencil& given) : stencil(given), shape{32, 8, 1} {
    const Int3 size = stencil.cells.extents();
    if (size.z > 1 || bytes() > most_bytes) shape = {16, 4, 4};
    if (bytes() > most_bytes) shape = {8, 8, 4};
    counts = {divide_up(size.x, shape.x), divide_up(size.y, shape.y), divide_up(size.z, shape.z)};
  }

  [[nodiscard]] std::size_t bytes() const {
    return sizeof(double) * stencil.planes * volume(shape + 2 * stencil.reach);
  }

  [[nodiscard]] OSTRO_INLINE CellBox cells_of(int tile) const {
    const Int3 first = stencil.cells.begin + times(point_numbered(counts, tile), shape);
    return {first, first + shape};
  }

  /// One thread's part in filling a tile. The halo's edges and corners are on no axis, and are left out.
  OSTRO_INLINE Patch load(int tile, int thread, double* memory) const {
    const CellBox core = cells_of(tile);
    const Patch held(memory, with_margin(core, stencil.reach));
    for (int k = thread; k < held.plane_size; k += threads) {
      const Int3 cell = held.box.begin + point_numbered(held.box.extents(), k);
      const int axes_outside = int(cell.x < core.begin.x || cell.x >= core.end.x) +
                               int(cell.y < core.begin.y || cell.y >= core.end.y) +
                               int(cell.z < core.begin.z || cell.z >= core.end.z);
      if (axes_outside > 1 || !stencil.input.box.contains(cell)) continue;
      const std::int64_t index = stencil.input.index_of(cell);
      for (int plane = 0; plane < stencil.planes; ++plane) held(plane, k) = stencil.input(plane, index);
    }
    return held;
  }

  /// One thread's part once all have loaded.
  template <class Task, class... Sums>
  OSTRO_INLINE void apply(int tile, int thread, const Patch& held, const Task& task, Sums&... sums) const {
    const Int3 cell = cells_of(tile).begin + point_numbered(shape, thread);
    if (stencil.cells.contains(cell)) task(Neighbourhood(held, cell), cell, sums...);
  }
};

}  // namespace ostro
