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

template <class S, int depth, int cells, int unrolled>
class Window2d {
  using L = typename S::L;
  using Precision = typename S::Precision;
  using Real = typename S::Real;
  using Stored = typename S::Stored;
  using Row = Real[cells][L::directions];

 public:
  static constexpr int halo_lanes = round_up(depth, 4) / cells;  // The width is then whole memory sectors.
  static constexpr int width = (warp_size - 2 * halo_lanes) * cells;

  static OSTRO_DEVICE void run(const WindowSweep& sweep) {
    const GridLayout layout = S::known(sweep.layout);
    const int left = int(blockIdx.x % sweep.windows.x) * width - halo_lanes * cells;
    // The last row of windows goes first: it is slower, for its wall, and should not be left to the end.
    const int bottom = int((blockIdx.x / sweep.windows.x + sweep.windows.y - 1) % sweep.windows.y) * sweep.length;
    const int top = smaller(bottom + sweep.length, layout.cells.y);
    const bool meets_side = !layout.periodic.x && (left < 0 || left + warp_size * cells > layout.cells.x);
    if (meets_side || bottom < depth || top + depth >= layout.cells.y) {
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
    bool low = false, high = false;
    [[nodiscard]] OSTRO_DEVICE bool stops(int c) const { return c > 0 ? low : c < 0 ? high : false; }
  };

  template <bool at_edge>
  static OSTRO_DEVICE Walls walls_at(const GridLayout& layout, int axis, int index) {
    if constexpr (!at_edge) return {};
    constexpr int nowhere = -2 * depth - warp_size * cells;
    const bool closed = !layout.periodic[axis];
    return {index == (closed ? 0 : nowhere), index == (closed ? layout.cells[axis] - 1 : nowhere)};
  }

  template <bool at_edge>
  static OSTRO_DEVICE void march(const WindowSweep& sweep, const GridLayout& layout, int left, int bottom, int top) {
    const int lane = threadIdx.x, x = left + lane * cells;
    const bool owner = lane >= halo_lanes && lane < warp_size - halo_lanes && x < layout.cells.x;
    // Lanes beyond a side wall load from anywhere in the row.
    const int column = layout.periodic.x ? modulo(x, layout.cells.x) : x < 0 || x >= layout.cells.x ? 0 : x;
    Walls sides[cells];
    unroll<cells>([&]<int v>() { sides[v] = walls_at<at_edge>(layout, 0, x + v); });
    Delay delays[depth - 1] = {};
    Fetched next;
    int row = modulo(bottom - (depth - 1), layout.cells.y);
    fetch<at_edge>(sweep, layout, {column, row, 0}, x, next);

#pragma unroll(at_edge ? 1 : unrolled)
    for (int y = bottom - (depth - 1); y < top + depth - 1; ++y) {
      const Int3 done{x, y - (depth - 1), 0};
      const bool stores = owner && done.y >= bottom;
      const unsigned reserved = stores && sweep.reserved != nullptr ? sweep.reserved[layout.word_of(done)] : 0;
      Row f;
      unpack<at_edge>(next, sides, walls_at<at_edge>(layout, 1, y), f);
      row = at_edge ? GridLayout::move(row, 1, layout.cells.y) : y + 1;
      fetch<at_edge>(sweep, layout, {column, row, 0}, x, next);

      unroll<depth>([&]<int level>() {
        if constexpr (level > 0) {
          stream(f, delays[level - 1], sides, walls_at<at_edge>(layout, 1, y - level + 1),
                 walls_at<at_edge>(layout, 1, y - level).high);
        }
        unroll<cells>([&]<int v>() { S::collide(f[v], S::site(sweep, {x + v, y - level, 0}, level)); });
      });
      if (stores) {
        const Place place = layout.place_of(done);
        store_cells<S>(f, reserved >> (x & 31) & ((1U << cells) - 1),
                       [&](int i) { return static_cast<Stored*>(sweep.downstream[i]) + place; });
      }
    }
  }

  template <class Body>
  static OSTRO_DEVICE void for_each_value(Body&& body) {
    unroll<cells * L::directions>([&]<int n>() { body.template operator()<n % cells, n / cells>(); });
  }

  /// A row on its way from memory: packets that are yet to be shifted along x, and for the cell at a side wall
  /// what bounces there, by its velocity along y.
  struct Fetched {
    Packet<Stored, cells> packets[L::directions];
    Stored bounced[3] = {};
  };

  /// Where the row is at a wall, the directions that come through it get their opposites' own packets.
  template <bool at_edge>
  static OSTRO_DEVICE void fetch(const WindowSweep& sweep, const GridLayout& layout, Int3 first, int x, Fetched& next) {
    const Place place = layout.place_of(first);
    const auto load = [](const Stored* from) { return *reinterpret_cast<const Packet<Stored, cells>*>(from); };
    if (!at_edge || (first.y > 0 && first.y < layout.cells.y - 1)) {
      for_each_direction<L>([&]<int i>() { next.packets[i] = load(static_cast<const Stored*>(sweep.upstream[i]) + place); });
    } else {
      for_each_direction<L>([&]<int i>() {
        constexpr Int3 down{0, -velocity<L, i>().y, 0};
        const bool bounces = layout.crosses_wall(first, down);
        next.packets[i] = load(sweep.source.direction<Stored>(bounces ? opposite(i) : i) +
                               (bounces ? place : layout.place_of(layout.neighbour(first, down))));
      });
    }
    const int last = layout.cells.x - 1;
    if (at_edge && !layout.periodic.x && (x == 0 || unsigned(last - x) < cells)) {
      const Place own = place + (x == 0 ? 0 : last - x);
      unroll<3>([&]<int n>() {
        constexpr int leftward = direction_of<L>({-1, 1 - n, 0}), rightward = direction_of<L>({1, 1 - n, 0});
        next.bounced[n] = sweep.source.direction<Stored>(x == 0 ? leftward : rightward)[own];
      });
    }
  }

  template <bool at_edge>
  static OSTRO_DEVICE void unpack(const Fetched& next, const Walls (&sides)[cells], Walls ends, Row& f) {
    for_each_value([&]<int v, int i>() { f[v][i] = Precision::decode(next.packets[i].value[v]); });
    shift_along_x(f);
    if constexpr (at_edge) {
      for_each_value([&]<int v, int i>() {
        constexpr Int3 c = velocity<L, i>();
        if (ends.stops(c.y)) f[v][i] = Precision::decode(next.packets[i].value[v]);
        if (sides[v].stops(c.x)) f[v][i] = Precision::decode(next.bounced[c.y + 1]);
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

  /// Takes a collided row, whose walls along y are `ends`, and leaves the next level's row below it.
  static OSTRO_DEVICE void stream(Row& f, Delay& delay, const Walls (&sides)[cells], Walls ends, bool below_is_last) {
    Row own;
    for_each_value([&]<int v, int i>() { own[v][i] = f[v][i] = Precision::decode(Precision::encode(f[v][i])); });
    shift_along_x(f);
    for_each_value([&]<int v, int i>() {
      constexpr Int3 c = velocity<L, i>();
      if constexpr (c.y >= 0) {
        const bool side = sides[v].stops(c.x);
        const Real arrived = f[v][i], held = delay.far[v][i], bounced = own[v][opposite(i)];
        f[v][i] = delay.near[v][i];
        delay.near[v][i] = choose(side | ends.stops(c.y), bounced, c.y == 0 ? arrived : held);
        if constexpr (c.y > 0) {
          // Where a wall stops the mirror image that moves down, this direction's `far` is free to hold it.
          constexpr int down = direction_of<L>({c.x, -1, 0});
          f[v][down] = choose(side | below_is_last, held, f[v][down]);
          delay.far[v][i] = choose(side | ends.high, own[v][opposite(down)], arrived);
        }
      }
    });
  }

  static OSTRO_DEVICE Real choose(bool first, Real a, Real b) { return first ? a : b; }
};

template <class S, int depth, int cells, int warps>
__global__ void __launch_bounds__(warp_size, warps) window_2d_kernel(const __grid_constant__ WindowSweep sweep) {
  Window2d<S, depth, cells, warps == 7 ? 1 : 2>::run(sweep);
}

/// `warps` on a multiprocessor at once set the registers that a thread may use.
template <class S, int depth, int cells, int warps>
WindowKernel window_2d() {
  return {reinterpret_cast<const void*>(window_2d_kernel<S, depth, cells, warps>), depth, Window2d<S, depth, cells, warps == 7 ? 1 : 2>::width, 1, warp_size};
}

}  // namespace ostro::cuda
