// A 2D window: a warp owns a strip and marches along y, with all its levels in registers. Neighbours along x
// come by shuffle, so there is no shared memory and no barrier. The outer lanes are the halo.
//
// Each turn of the loop loads one row and takes it through every level, each a row behind the one before. When a
// level has collided row r, the next one can do row r - 1, for which it needs
//
//   moving down   from row r       at hand
//   moving level  from row r - 1   kept for one turn, in `near`
//   moving up     from row r - 2   kept for two turns, in `far` and then `near`
//
// A cell at a wall puts its own opposite population in the place of one that would come through the wall.
#pragma once

#include "backend/cuda/kernels.hpp"
#include "backend/cuda/warp.cuh"
#include "backend/listed.hpp"

namespace ostro::cuda {

template <class S, int depth, int cells>
class Window2d {
  using L = typename S::L;
  using Precision = typename S::Precision;
  using Real = typename S::Real;
  using Stored = typename S::Stored;
  using Row = Real[cells][L::directions];

 public:
  static constexpr int halo_lanes = divide_up(depth, cells);
  static constexpr int width = (warp_size - 2 * halo_lanes) * cells;

  static OSTRO_DEVICE void run(const WindowSweep& sweep, unsigned window) {
    const GridLayout layout = S::known(sweep.layout);
    if (window >= unsigned(sweep.windows.x * sweep.windows.y)) return;
    const int left = int(window % sweep.windows.x) * width - halo_lanes * cells;
    const int bottom = int(window / sweep.windows.x) * sweep.length, top = smaller(bottom + sweep.length, layout.cells.y);
    const bool meets_wall = (!layout.periodic.x && (left < 0 || left + warp_size * cells > layout.cells.x)) ||
                            (!layout.periodic.y && (bottom < depth || top + depth > layout.cells.y));
    if (meets_wall) {
      march<true>(sweep, layout, left, bottom, top);
    } else {
      march<false>(sweep, layout, left, bottom, top);
    }
  }

 private:
  /// What waits between two levels. Only the directions that need them take registers.
  struct Delay {
    Row near, far;
  };

  /// Whether a cell has a wall on its low and its high side.
  struct Walls {
    bool low, high;
    [[nodiscard]] OSTRO_DEVICE bool stops(int c) const { return (c > 0 && low) || (c < 0 && high); }
  };

  static OSTRO_DEVICE Walls walls_at(const GridLayout& layout, int axis, int index) {
    return {!layout.periodic[axis] && index == 0, !layout.periodic[axis] && index == layout.cells[axis] - 1};
  }

  template <bool walled>
  static OSTRO_DEVICE void march(const WindowSweep& sweep, const GridLayout& layout, int left, int bottom, int top) {
    const int lane = threadIdx.x % warp_size, x = left + lane * cells;
    const bool owner = lane >= halo_lanes && lane < warp_size - halo_lanes && x < layout.cells.x;
    Delay delays[depth - 1] = {};
    Stored next[cells][L::directions];
    Int3 fetched{modulo(x, layout.cells.x), modulo(bottom - (depth - 1), layout.cells.y), 0};
    fetch<walled>(layout, sweep.source, fetched, x, next);

#pragma unroll(walled ? 1 : 2)
    for (int y = bottom - (depth - 1); y < top + depth - 1; ++y) {
      const Int3 done{x, y - (depth - 1), 0};
      const bool stores = owner && done.y >= bottom;
      const unsigned reserved = stores && sweep.reserved != nullptr ? sweep.reserved[layout.word_of(done)] : 0;
      Row f;
      for_each_value([&]<int v, int i>() { f[v][i] = Precision::decode(next[v][i]); });
      fetched.y = GridLayout::move(fetched.y, 1, layout.cells.y);
      fetch<walled>(layout, sweep.source, fetched, x, next);
      if constexpr (!walled) shift_along_x(f);

      unroll<depth>([&]<int level>() {
        if constexpr (level > 0) stream<walled>(f, delays[level - 1], layout, x, y - level + 1);
        unroll<cells>([&]<int v>() { S::collide(f[v], S::site(sweep, {x + v, y - level, 0}, level)); });
      });
      if (stores) {
        store_cells<S>(f, sweep.target.direction<Stored>(0) + layout.place_of(done), sweep.target.stride,
                       reserved >> (x & 31) & ((1U << cells) - 1));
      }
    }
  }

  template <class Body>
  static OSTRO_DEVICE void for_each_value(Body&& body) {
    unroll<cells * L::directions>([&]<int n>() { body.template operator()<n % cells, n / cells>(); });
  }

  /// Beside a wall this pulls cell by cell. Elsewhere it loads packets, which are yet to be shifted along x.
  template <bool walled>
  static OSTRO_DEVICE void fetch(const GridLayout& layout, const Buffer& source, Int3 first, int x,
                                 Stored (&next)[cells][L::directions]) {
    if constexpr (walled) {
      unroll<cells>([&]<int v>() {
        const int column = layout.periodic.x ? first.x + v : larger(0, smaller(x + v, layout.cells.x - 1));
        pull_dense<L>(layout, source, {column, first.y, 0}, next[v]);
      });
    } else {
      for_each_direction<L>([&]<int i>() {
        const Place place = layout.place_of(layout.neighbour(first, {0, -velocity<L, i>().y, 0}));
        const auto packet = *reinterpret_cast<const Packet<Stored, cells>*>(source.direction<Stored>(i) + place);
        unroll<cells>([&]<int v>() { next[v][i] = packet.value[v]; });
      });
    }
  }

  static OSTRO_DEVICE void shift_along_x(Row& f) {
    for_each_direction<L>([&]<int i>() {
      if constexpr (velocity<L, i>().x > 0) {
        const Real entering = __shfl_up_sync(whole_warp, f[cells - 1][i], 1);
        unroll<cells - 1>([&]<int v>() { f[cells - 1 - v][i] = f[cells - 2 - v][i]; });
        f[0][i] = entering;
      } else if constexpr (velocity<L, i>().x < 0) {
        const Real entering = __shfl_down_sync(whole_warp, f[0][i], 1);
        unroll<cells - 1>([&]<int v>() { f[v][i] = f[v + 1][i]; });
        f[cells - 1][i] = entering;
      }
    });
  }

  /// Takes the collided row y and leaves the next level's row y - 1.
  template <bool walled>
  static OSTRO_DEVICE void stream(Row& f, Delay& delay, const GridLayout& layout, int x, int y) {
    Row own;
    for_each_value([&]<int v, int i>() { own[v][i] = f[v][i] = Precision::decode(Precision::encode(f[v][i])); });
    shift_along_x(f);
    for_each_value([&]<int v, int i>() {
      constexpr Int3 c = velocity<L, i>();
      if constexpr (c.y >= 0) {
        const bool side = walled && walls_at(layout, 0, x + v).stops(c.x);
        const bool bounces = side || (walled && walls_at(layout, 1, y).stops(c.y));
        const Real arrived = f[v][i];
        f[v][i] = delay.near[v][i];
        delay.near[v][i] = bounces ? own[v][opposite(i)] : c.y == 0 ? arrived : delay.far[v][i];
        if constexpr (c.y > 0) {
          // Where a wall stops the mirror image that moves down, this direction's `far` is free to hold it.
          constexpr int down = direction_of<L>({c.x, -1, 0});
          if (side || (walled && walls_at(layout, 1, y - 1).high)) f[v][down] = delay.far[v][i];
          delay.far[v][i] = side || (walled && walls_at(layout, 1, y).high) ? own[v][opposite(down)] : arrived;
        }
      }
    });
  }
};

inline constexpr int warps_per_2d_block = 2;

template <class S, int depth, int cells, int blocks>
__global__ void __launch_bounds__(warps_per_2d_block* warp_size, blocks) window_2d_kernel(const __grid_constant__ WindowSweep sweep) {
  Window2d<S, depth, cells>::run(sweep, blockIdx.x * warps_per_2d_block + threadIdx.x / warp_size);
}

/// `blocks` on a multiprocessor at once set the registers that a thread may use.
template <class S, int depth, int cells, int blocks>
WindowKernel window_2d() {
  return {reinterpret_cast<const void*>(window_2d_kernel<S, depth, cells, blocks>),
          depth,
          Window2d<S, depth, cells>::width,
          1,
          warps_per_2d_block * warp_size,
          warps_per_2d_block};
}

}  // namespace ostro::cuda
