// A 3D window: a block owns a tile of the x-y plane and marches along z, with each level one plane behind the one
// before. A thread keeps its column. Whole warps take the tile's rows, so their loads and stores are aligned,
// and the last warps take the halo's columns on either side.
//
// When a level has collided plane p, the next one can do plane p - 1. Between them, in shared memory, lie
//
//   moving down   from plane p       written and read at once, so all levels share these slots
//   moving level  from plane p - 1   one slot
//   moving up     from plane p - 2   two slots in turn
//
// What stays in its column waits in registers. At a wall a cell reads its own opposite population instead. One
// that moves down is gone by then, so the cell leaves it in the slot that it will read a plane later.
#pragma once

#include "backend/cuda/kernels.hpp"
#include "backend/cuda/warp.cuh"
#include "backend/listed.hpp"

namespace ostro::cuda {

template <class S, int depth, int width, int height, int mode>
class Window3d {
  using L = typename S::L;
  using Precision = typename S::Precision;
  using Real = typename S::Real;
  using Stored = typename S::Stored;

  static constexpr int halo = depth - 1, pitch = width + 2 * halo, rows = height + 2 * halo, columns = pitch * rows;

  static OSTRO_INLINE constexpr bool keeps_column(Int3 c) { return c.x == 0 && c.y == 0; }

  /// How many directions before `end` change their column and move along z as given.
  template <int along_z, int end = L::directions>
  static constexpr int movers = [] {
    int count = 0;
    for (int i = 0; i < end; ++i) count += !keeps_column(L::velocities[i]) && L::velocities[i].z == along_z ? 1 : 0;
    return count;
  }();
  static constexpr int level_slots = movers<0> + 2 * movers<1>;

 public:
  static constexpr int threads = round_up(columns, warp_size);
  static constexpr std::size_t shared_bytes = sizeof(Stored) * columns * (movers<-1> + halo * level_slots);

  OSTRO_DEVICE Window3d(const WindowSweep& sweep, Stored* shared) : sweep_(sweep), layout_(S::known(sweep.layout)) {
    const int thread = smaller(int(threadIdx.x), columns - 1), spare = thread - width * rows, side = spare % (2 * halo);
    const int tx = spare < 0 ? thread % width + halo : side < halo ? side : side + width;
    const int ty = spare < 0 ? thread / width : spare / (2 * halo);
    const int x = int(blockIdx.x % sweep.windows.x) * width + tx - halo;
    const int y = int(blockIdx.x / sweep.windows.x % sweep.windows.y) * height + ty - halo;
    own_ = shared + ty * pitch + tx;
    column_ = {modulo(x, layout_.cells.x), modulo(y, layout_.cells.y), 0};

    // A column that lies n cells inside the window's edge is right for n + 1 levels.
    levels_ = smaller(smaller(smaller(tx, pitch - 1 - tx), smaller(ty, rows - 1 - ty)) + 1, depth);
    if (x >= layout_.cells.x || y >= layout_.cells.y) levels_ = smaller(levels_, depth - 1);
    const bool beyond_wall = (!layout_.periodic.x && x != column_.x) || (!layout_.periodic.y && y != column_.y);
    if (threadIdx.x >= columns || beyond_wall) levels_ = 0;
    beside_wall_ = layout_.crosses_wall(column_, {1, 1, 0}) || layout_.crosses_wall(column_, {-1, -1, 0});
  }

  OSTRO_DEVICE void march() {
    const int bottom = int(blockIdx.x / (sweep_.windows.x * sweep_.windows.y)) * sweep_.length;
    const int top = smaller(bottom + sweep_.length, layout_.cells.z);
    const bool warp_beside_wall = __any_sync(whole_warp, beside_wall_);
    Waiting waiting[halo] = {};
    Populations<L, Stored> next = {};
    int fetched = modulo(bottom - halo, layout_.cells.z);
    if constexpr (mode & 2) fetch(fetched, warp_beside_wall, next);

    for (int z = bottom - halo; z < top + halo; ++z) {
      if constexpr (!(mode & 2)) fetch(fetched, warp_beside_wall, next);
      fetched = GridLayout::move(fetched, 1, layout_.cells.z);
      if constexpr (mode & 1) prefetch(fetched);
      const Int3 done{column_.x, column_.y, z - halo};
      const bool stores = levels_ == depth && done.z >= bottom;
      const bool reserved = stores && sweep_.reserved != nullptr && has_cell(sweep_.reserved, layout_, done);

      Populations<L, Real> f;
      for_each_direction<L>([&]<int i>() { f[i] = Precision::decode(next[i]); });
      unroll<depth>([&]<int level>() {
        if constexpr (level > 0) stream<level>(f, waiting[level - 1], z - level + 1);
        if constexpr (level == halo && (mode & 2)) fetch(fetched, warp_beside_wall, next);
        if (level < levels_) S::collide(f, S::site(sweep_, {column_.x, column_.y, z - level}, level));
      });
      if (stores && !reserved) {
        Stored* target = sweep_.target.direction<Stored>(0) + layout_.place_of(done);
        for_each_direction<L>([&]<int i>() { target[i * sweep_.target.stride] = Precision::encode(f[i]); });
      }
    }
  }

 private:
  /// A column's own populations between two levels.
  struct Waiting {
    Stored rest, up_near, up_far;
  };

  [[nodiscard]] OSTRO_DEVICE bool at_end(int z) const {
    return !layout_.periodic.z && (z == 0 || z == layout_.cells.z - 1);
  }

  OSTRO_DEVICE void fetch(int z, bool warp_beside_wall, Populations<L, Stored>& next) const {
    if (levels_ == 0) return;
    const Int3 cell{column_.x, column_.y, z};
    if (warp_beside_wall || at_end(z)) return pull_dense<L>(layout_, sweep_.source, cell, next);
    pull_dense<L>(GridLayout{layout_.cells, {true, true, true}}, sweep_.source, cell, next);
  }

  OSTRO_DEVICE void prefetch(int z) const {
    if (levels_ == 0) return;
    for_each_direction<L>([&]<int i>() {
      constexpr Int3 c = velocity<L, i>();
      const Stored* address = sweep_.source.direction<Stored>(i) + layout_.place_of(layout_.neighbour({column_.x, column_.y, z}, -c));
      asm volatile("prefetch.global.L2 [%0];" ::"l"(address));
    });
  }

  /// This column's value of direction i, as the level before `level` left it in a plane of the given parity.
  template <int level, int i>
  [[nodiscard]] OSTRO_DEVICE Stored* slot(int parity) const {
    constexpr int along_z = velocity<L, i>().z, first = movers<-1> + (level - 1) * level_slots;
    if constexpr (along_z < 0) return own_ + movers<-1, i> * columns;
    if constexpr (along_z == 0) return own_ + (first + movers<0, i>) * columns;
    return own_ + parity * (movers<1> * columns) + (first + movers<0> + movers<1, i>) * columns;
  }

  /// Takes the collided plane z of the level before, and leaves this level's plane z - 1.
  template <int level>
  OSTRO_DEVICE void stream(Populations<L, Real>& f, Waiting& waiting, int z) const {
    constexpr int up = direction_of<L>({0, 0, 1}), down = opposite(up);
    const bool gives = level <= levels_, takes = level < levels_;
    const int parity = z & 1;
    Populations<L, Stored> given, taken;
    for_each_direction<L>([&]<int i>() {
      constexpr Int3 c = velocity<L, i>();
      given[i] = Precision::encode(f[i]);
      if constexpr (c.z < 0 && !keeps_column(c)) {
        if (gives) *slot<level, i>(0) = given[i];
      }
    });
    __syncthreads();

    for_each_direction<L>([&]<int i>() {
      constexpr Int3 c = velocity<L, i>();
      if constexpr (!keeps_column(c)) taken[i] = takes ? slot<level, i>(parity)[-c.y * pitch - c.x] : Stored{};
    });
    taken[0] = waiting.rest;
    taken[up] = waiting.up_near;
    taken[down] = given[down];
    if (takes && (beside_wall_ || at_end(z - 1))) {
      for_each_direction<L>([&]<int i>() {
        constexpr Int3 c = velocity<L, i>();
        if constexpr (i > 0 && c.z <= 0) {
          if (!layout_.crosses_wall({column_.x, column_.y, z - 1}, -c)) return;
          if constexpr (i == down) taken[i] = waiting.up_far;
          if constexpr (i != down) taken[i] = *slot<level, opposite(i)>(1 - parity);
        }
      });
    }
    __syncthreads();

    waiting = {given[0], !layout_.periodic.z && z == 0 ? given[down] : waiting.up_far, given[up]};
    for_each_direction<L>([&]<int i>() {
      constexpr Int3 c = velocity<L, i>();
      if constexpr (c.z >= 0 && !keeps_column(c)) {
        if (gives) *slot<level, i>(parity) = given[i];
      }
      f[i] = Precision::decode(taken[i]);
    });
    if (takes && (beside_wall_ || at_end(z))) {
      for_each_direction<L>([&]<int i>() {
        constexpr Int3 c = velocity<L, i>();
        if constexpr (c.z > 0 && !keeps_column(c)) {
          if (!layout_.crosses_wall({column_.x, column_.y, z}, -c)) return;
          slot<level, i>(1 - parity)[-c.y * pitch - c.x] = *slot<level, opposite(i)>(0);
        }
      });
    }
  }

  const WindowSweep& sweep_;
  const GridLayout layout_;
  Stored* own_;  ///< This column in the first slot.
  Int3 column_;
  int levels_;
  bool beside_wall_;
};

template <class S, int depth, int width, int height, int blocks, int mode>
__global__ void __launch_bounds__(Window3d<S, depth, width, height, mode>::threads, blocks)
    window_3d_kernel(const __grid_constant__ WindowSweep sweep) {
  extern __shared__ __align__(16) unsigned char slots[];
  Window3d<S, depth, width, height, mode>(sweep, reinterpret_cast<typename S::Stored*>(slots)).march();
}

/// `blocks` on a multiprocessor at once set the registers that a thread may use.
template <class S, int depth, int width, int height, int blocks, int mode>
WindowKernel window_3d() {
  using Shape = Window3d<S, depth, width, height, mode>;
  return {reinterpret_cast<const void*>(window_3d_kernel<S, depth, width, height, blocks, mode>),
          depth, width, height, Shape::threads, 1, Shape::shared_bytes};
}

}  // namespace ostro::cuda
