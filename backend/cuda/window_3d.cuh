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
    if (beyond_wall) column_ = {larger(0, smaller(x, layout_.cells.x - 1)), larger(0, smaller(y, layout_.cells.y - 1)), 0};
    for_each_direction<L>([&]<int i>() {
      constexpr Int3 c = velocity<L, i>();
      if (layout_.crosses_wall(column_, {-c.x, -c.y, 0})) stopped_by_sides_ |= 1U << i;
    });
    const bool at_edge = column_.x == 0 || column_.x == layout_.cells.x - 1 || column_.y == 0 || column_.y == layout_.cells.y - 1;
    warp_at_edge_ = __any_sync(whole_warp, at_edge);
  }

  OSTRO_DEVICE void march() {
    const int bottom = int(blockIdx.x / (sweep_.windows.x * sweep_.windows.y)) * sweep_.length;
    const int top = smaller(bottom + sweep_.length, layout_.cells.z);
    Waiting waiting[halo] = {};
    Populations<L, Stored> next = {};
    int fetched = modulo(bottom - halo, layout_.cells.z);
    if constexpr (mode & 2) fetch(fetched, next);

    for (int z = bottom - halo; z < top + halo; ++z) {
      if constexpr (mode & 24) asm volatile("barrier.cluster.arrive.relaxed.aligned;");
      if constexpr (!(mode & 2)) fetch(fetched, next);
      fetched = GridLayout::move(fetched, 1, layout_.cells.z);
      if constexpr (mode & 1) prefetch(fetched);
      const Int3 done{column_.x, column_.y, z - halo};
      const bool stores = levels_ == depth && done.z >= bottom;
      const unsigned reserved = stores && sweep_.reserved != nullptr ? sweep_.reserved[layout_.word_of(done)] : 0;

      Populations<L, Real> f;
      for_each_direction<L>([&]<int i>() { f[i] = Precision::decode(next[i]); });
      unroll<depth>([&]<int level>() {
        if constexpr (level > 0) stream<level>(f, waiting[level - 1], z - level + 1);
        if constexpr (level == halo && (mode & 24)) asm volatile("barrier.cluster.wait.aligned;");
        if constexpr (level == halo && (mode & 2)) fetch(fetched, next);
        if (level == 0 || level < levels_) S::collide(f, S::site(sweep_, {column_.x, column_.y, z - level}, level));
      });
      if (stores && (reserved >> (done.x & 31) & 1U) == 0) {
        const Place place = layout_.place_of(done);
        for_each_direction<L>([&]<int i>() { if constexpr (mode & 4) __stcs(static_cast<Stored*>(sweep_.downstream[i]) + place, Precision::encode(f[i])); else static_cast<Stored*>(sweep_.downstream[i])[place] = Precision::encode(f[i]); });
      }
    }
  }

 private:
  /// A column's own populations between two levels.
  struct Waiting {
    Stored rest, up_near, up_far;
  };

  /// A bit for each direction that moves along z as given.
  template <int along_z>
  static constexpr unsigned moving = [] {
    unsigned bits = 0;
    for (int i = 0; i < L::directions; ++i) bits |= L::velocities[i].z == along_z ? 1U << i : 0;
    return bits;
  }();

  /// A bit for each direction that would reach this column's cell in plane z through a wall.
  [[nodiscard]] OSTRO_DEVICE unsigned stopped(int z) const {
    const unsigned by_ends = (z == 0 ? moving<1> : 0) | (z == layout_.cells.z - 1 ? moving<-1> : 0);
    return stopped_by_sides_ | (layout_.periodic.z ? 0 : by_ends);
  }

  OSTRO_DEVICE void fetch(int z, Populations<L, Stored>& next) const {
    const Place place = layout_.place_of({column_.x, column_.y, z});
    if (!warp_at_edge_ && z > 0 && z < layout_.cells.z - 1) {
      for_each_direction<L>([&]<int i>() { next[i] = __ldg(static_cast<const Stored*>(sweep_.upstream[i]) + place); });
      return;
    }
    const Int3 cell{afresh(column_.x), afresh(column_.y), z};
    const unsigned bouncing = stopped(z);
    for_each_direction<L>([&]<int i>() {
      const Place from = layout_.place_of(layout_.neighbour(cell, -velocity<L, i>()));
      const bool bounces = (bouncing >> i & 1U) != 0;
      next[i] = sweep_.source.direction<Stored>(bounces ? opposite(i) : i)[bounces ? place : from];
    });
  }

  OSTRO_DEVICE void prefetch(int z) const {
    if (z == 0 || z == layout_.cells.z - 1) return;
    const Place place = layout_.place_of({column_.x, column_.y, z});
    for_each_direction<L>([&]<int i>() {
      asm volatile("prefetch.global.L2 [%0];" ::"l"(static_cast<const Stored*>(sweep_.upstream[i]) + place));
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
    if (const unsigned bouncing = afresh(stopped(z - 1)); takes && bouncing != 0) {
      for_each_direction<L>([&]<int i>() {
        constexpr Int3 c = velocity<L, i>();
        if constexpr (i > 0 && c.z <= 0) {
          if ((bouncing >> i & 1U) == 0) return;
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
    if (const unsigned bouncing = afresh(stopped(z)); takes && bouncing != 0) {
      for_each_direction<L>([&]<int i>() {
        constexpr Int3 c = velocity<L, i>();
        if constexpr (c.z > 0 && !keeps_column(c)) {
          if ((bouncing >> i & 1U) == 0) return;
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
  unsigned stopped_by_sides_ = 0;
  bool warp_at_edge_;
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
          depth, width, height, Shape::threads, Shape::shared_bytes, mode & 8 ? 4 : mode & 16 ? 2 : 1};
}

}  // namespace ostro::cuda
