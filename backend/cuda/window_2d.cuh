// A 2D window: a warp owns a strip and marches along y, with all its stages in registers. Neighbours along x
// come by shuffle, so there is no barrier. The outer lanes are the halo. Each lane has the next two rows of
// its own cells on their way into shared memory.
//
// Each turn of the loop loads one row and takes it through every stage, each a row behind the one before.
// When a stage has collided row r, the next one can do row r - 1, for which it needs
//
//   moving down   from row r       at hand
//   along the row from row r - 1   kept for one turn, in `near`
//   moving up     from row r - 2   kept for two turns, in `far` and then `near`
//
// A cell at a wall puts its own opposite population in the place of one that would come through the wall.
#pragma once

#include <cuda_pipeline.h>

#include "backend/cuda/kernels.hpp"
#include "backend/cuda/warp.cuh"
#include "backend/listed.hpp"

namespace ostro::cuda {

template <class S, int depth, int cells, bool is_buoyant>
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
    const int bottom =
        sweep.first_layer +
        int((blockIdx.x / sweep.windows.x + sweep.windows.y - 1) % sweep.windows.y) * sweep.length;
    const int top = smaller(bottom + sweep.length, sweep.end_layer);
    const bool meets_side = !layout.periodic.x && (left < 0 || left + warp_size * cells > layout.cells.x);
    const CellBox& clear = sweep.medium.clear;
    const bool meets_sponge =
        sweep.medium.has_sponge() && !(clear.contains({left, bottom - depth, 0}) &&
                                       clear.contains({left + warp_size * cells, top + depth, 0}));
    __shared__ Prefetch prefetches[prefetch_count];
    if (meets_side || meets_sponge || bottom < depth || top + depth > layout.cells.y) {
      march<true>(sweep, layout, left, bottom, top, prefetches);
    } else {
      march<false>(sweep, layout, left, bottom, top, prefetches);
    }
  }

 private:
  /// What waits between two stages. Only the directions that need them take registers.
  struct Delay {
    Row near, far;
  };

  /// A row in shared memory, by lane. Its packets are yet to be shifted along x.
  struct Prefetch {
    Packet<Stored, cells> packets[L::directions][warp_size];
    Packet<Stored, cells> bounced[3][warp_size];  ///< At a side wall, by the velocity along y.
    unsigned reserved[warp_size];                 ///< Of the row that is finished in the same turn.
  };
  static constexpr int prefetch_count = 3;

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
  static OSTRO_DEVICE void march(const WindowSweep& sweep, const GridLayout& layout, int left, int bottom,
                                 int top, Prefetch* prefetches) {
    const int lane = threadIdx.x, x = left + lane * cells, first = bottom - (depth - 1),
              end = top + depth - 1;
    const bool owner = lane >= halo_lanes && lane < warp_size - halo_lanes && x < layout.cells.x;
    // Lanes beyond a side wall load from anywhere in the row.
    const int column = afresh(layout.periodic.x              ? modulo(x, layout.cells.x)
                              : x < 0 || x >= layout.cells.x ? 0
                                                             : x);
    Walls sides[cells];
    Real omegas[cells];
    unroll<cells>([&]<int v>() {
      sides[v] = walls_at<at_edge>(layout, 0, x + v);
      omegas[v] = S::omega_along(sweep.medium, 0, x + v);
    });

    int row = modulo(first, layout.cells.y);
    const auto request = [&](int y, Prefetch& prefetched) {
      if (y < end) {
        fetch<at_edge>(sweep, layout, {column, at_edge ? row : y, 0}, x, prefetched);
        if constexpr (is_buoyant)
          prefetch(sweep.medium.buoyancy.excess_at<Real>(layout.place_of({column, at_edge ? row : y, 0})));
        if (owner && y - (depth - 1) >= bottom && sweep.reserved != nullptr) {
          __pipeline_memcpy_async(&prefetched.reserved[lane],
                                  sweep.reserved + layout.word_of({x, y - (depth - 1), 0}), sizeof(unsigned));
        }
      }
      __pipeline_commit();
      row = GridLayout::move(row, 1, layout.cells.y);
    };
    request(first, prefetches[0]);
    request(first + 1, prefetches[1]);

    Delay delays[depth - 1] = {};
#pragma unroll 1
    for (int y = first, turn = 0; y < end; ++y, turn = GridLayout::move(turn, 1, prefetch_count)) {
      request(y + 2, prefetches[GridLayout::move(turn, -1, prefetch_count)]);
      __pipeline_wait_prior(2);
      Row f;
      unpack<at_edge>(prefetches[turn], sides, walls_at<at_edge>(layout, 1, y), f);
      unroll<depth>([&]<int stage>() {
        if constexpr (stage > 0) {
          stream(f, delays[stage - 1], sides, walls_at<at_edge>(layout, 1, y - stage + 1),
                 walls_at<at_edge>(layout, 1, y - stage).high);
        }
        Site<Real> site = S::site(sweep, stage);
        unroll<cells>([&]<int v>() {
          if constexpr (at_edge) site.omega = S::omega_in_layer(sweep.medium, y - stage, omegas[v]);
          Site<Real> own = site;
          if constexpr (is_buoyant) {
            // Before its first row, a stage works on values that nothing reads.
            const int own_row = at_edge ? modulo(y - stage, layout.cells.y) : larger(y - stage, 0);
            const Buoyancy& buoyancy = sweep.medium.buoyancy;
            buoyancy.add_to<2, Real>(
                own.force, __ldg(buoyancy.excess_at<Real>(layout.place_of({column, own_row, 0})) + v));
          }
          S::collide(f[v], own);
        });
      });
      if (owner && y - (depth - 1) >= bottom) {
        const Place place = layout.place_of({x, y - (depth - 1), 0});
        const unsigned reserved = sweep.reserved != nullptr ? prefetches[turn].reserved[lane] : 0;
        store_cells<S>(f, reserved >> (x & 31) & ((1U << cells) - 1),
                       [&](int i) { return static_cast<Stored*>(sweep.targets[i]) + place; });
      }
    }
  }

  template <class Body>
  static OSTRO_DEVICE void for_each_value(Body&& body) {
    unroll<cells * L::directions>([&]<int n>() { body.template operator()<n % cells, n / cells>(); });
  }

  /// Where the row is at a wall, the directions that come through it get their opposites' own packets.
  template <bool at_edge>
  static OSTRO_DEVICE void fetch(const WindowSweep& sweep, const GridLayout& layout, Int3 first, int x,
                                 Prefetch& prefetched) {
    const Place place = layout.place_of(first);
    const auto copy = [](Packet<Stored, cells>* to, const Stored* from) {
      __pipeline_memcpy_async(to + threadIdx.x, from, sizeof *to);
    };
    if (!at_edge || (first.y > 0 && first.y < layout.cells.y - 1)) {
      for_each_direction<L>([&]<int i>() {
        copy(prefetched.packets[i],
             static_cast<const Stored*>(sweep.sources[i]) + (place - velocity<L, i>().y * layout.pitch()));
      });
    } else {
      for_each_direction<L>([&]<int i>() {
        constexpr Int3 down{0, -velocity<L, i>().y, 0};
        const bool bounces = layout.crosses_wall(first, down);
        copy(prefetched.packets[i], sweep.source.direction<Stored>(bounces ? opposite(i) : i) +
                                        (bounces ? place : layout.place_of(layout.neighbour(first, down))));
      });
    }
    if (at_edge && !layout.periodic.x && (x == 0 || unsigned(layout.cells.x - 1 - x) < cells)) {
      unroll<3>([&]<int n>() {
        constexpr int leftward = direction_of<L>({-1, 1 - n, 0}), rightward = direction_of<L>({1, 1 - n, 0});
        copy(prefetched.bounced[n], sweep.source.direction<Stored>(x == 0 ? leftward : rightward) + place);
      });
    }
  }

  template <bool at_edge>
  static OSTRO_DEVICE void unpack(const Prefetch& prefetched, const Walls (&sides)[cells], Walls ends,
                                  Row& f) {
    Packet<Stored, cells> packets[L::directions];
    for_each_direction<L>([&]<int i>() { packets[i] = prefetched.packets[i][threadIdx.x]; });
    for_each_value([&]<int v, int i>() { f[v][i] = Precision::decode(packets[i].value[v]); });
    shift_along_x(f);
    if constexpr (at_edge) {
      for_each_value([&]<int v, int i>() {
        constexpr Int3 c = velocity<L, i>();
        if (ends.stops(c.y)) f[v][i] = Precision::decode(packets[i].value[v]);
        if (sides[v].stops(c.x))
          f[v][i] = Precision::decode(prefetched.bounced[c.y + 1][threadIdx.x].value[v]);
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

  /// Takes a collided row, whose walls along y are `ends`, and leaves the next stage's row below it.
  static OSTRO_DEVICE void stream(Row& f, Delay& delay, const Walls (&sides)[cells], Walls ends,
                                  bool below_is_last) {
    Row own;
    for_each_value(
        [&]<int v, int i>() { own[v][i] = f[v][i] = Precision::decode(Precision::encode(f[v][i])); });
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

template <class S, int depth, int cells, int warps, bool is_buoyant>
__global__ void __launch_bounds__(warp_size, warps)
    window_2d_kernel(const __grid_constant__ WindowSweep sweep) {
  Window2d<S, depth, cells, is_buoyant>::run(sweep);
}

/// `warps` on a multiprocessor at once set the registers that a thread may use.
template <class S, int depth, int cells, int warps>
WindowKernel window_2d() {
  return {reinterpret_cast<const void*>(window_2d_kernel<S, depth, cells, warps, false>),
          depth,
          Window2d<S, depth, cells, false>::width,
          1,
          warp_size,
          0,
          reinterpret_cast<const void*>(window_2d_kernel<S, depth, cells, warps, S::general>)};
}

}  // namespace ostro::cuda
