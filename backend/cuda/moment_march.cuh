// The GPU's dense kernel for stored moments. A block marches a tile along the last axis.
//
//                 edge |  32 lanes: 64 cells  | edge
//   first warp         |  only feeds          |           A warp is a row, and a thread two cells of it.
//   ...                |  owned               |           Lines move along x by shuffles, between rows
//   last warp          |  only feeds          |           through shared memory, and onward in registers.
//
// The first warp also reads the cells beside all rows, a layer ahead, so that the rows fill whole sectors of
// memory. A flat tile is a single warp, whose first and last lanes only feed.
//
// It writes the shell's cells too, and the shell then writes over them. A gap in a sector would cost more.
#pragma once

#include "backend/cuda/moment_access.cuh"
#include "backend/cuda/moment_kernels.hpp"

namespace ostro::cuda {

/// With two buffers in shared memory a layer needs one barrier, and with one it needs two.
template <Lattice L, class Codec, bool has_twist, int rows, int buffers>
class MomentMarch {
  using Access = PairAccess<L, Codec>;
  using Cell = CellMoments<L, Pair>;
  static constexpr int last = L::dimensions - 1, threads = rows * warp_size;
  static constexpr bool is_flat = L::dimensions == 2;

  /// The nine lines that move one way, and one component of the velocity, go as five of these.
  struct alignas(16) Quad {
    Pair first, second;
  };
  static constexpr int quads = 5;
  using Exchange = Quad[2][quads][threads];
  /// What a cell beside a row gives to it: the nine lines, then the last two components of the velocity.
  struct alignas(16) Edge {
    float values[12];
  };
  struct Shared {
    Exchange exchanges[buffers];
    Edge edges[2][rows][2];  ///< By the layer's parity, the row and the side.
  };
  enum class Role { owns, feeds, feeds_edges };

 public:
  static constexpr int owned_rows = is_flat ? 1 : rows - 2, width = is_flat ? 56 : 64;
  static constexpr std::size_t shared_bytes = is_flat ? 0 : sizeof(Shared);

  static OSTRO_DEVICE void run(const MomentSweep& sweep) {
    const GridLayout& layout = sweep.layout;
    // After a shuffle the compiler knows that the row is the same in all lanes.
    const int row = __shfl_sync(whole_warp, threadIdx.x / warp_size, 0);
    const MarchedTile tile = sweep.tiles[blockIdx.x];
    const int first_x = tile.x, y = is_flat ? 0 : tile.y - 1 + row;
    const bool is_owned_row = is_flat || (row > 0 && row <= owned_rows && y < layout.cells.y);
    const int begin = larger(tile.begin, sweep.first_layer), end = smaller(tile.end, sweep.end_layer);
    if (begin >= end) return;
    if (is_owned_row) return march<Role::owns>(sweep, first_x, y, begin, end);
    if constexpr (!is_flat) {
      if (row == 0) return march<Role::feeds_edges>(sweep, first_x, y, begin, end);
      if (y <= layout.cells.y) march<Role::feeds>(sweep, first_x, y, begin, end);
    }
  }

 private:
  /// Warps meet here from any role.
  static OSTRO_DEVICE void barrier() { asm volatile("barrier.sync 1;" ::: "memory"); }

  static OSTRO_DEVICE Shared& shared() {
    extern __shared__ float4 bytes[];
    return *reinterpret_cast<Shared*>(bytes);
  }

  template <Role role>
  static OSTRO_DEVICE void march(const MomentSweep& sweep, int first_x, int y, int begin, int end) {
    const GridLayout& layout = sweep.layout;
    const int lane = threadIdx.x % warp_size, x = first_x + 2 * lane - (is_flat ? 2 : 0);
    const bool is_owned = role == Role::owns && x >= first_x && x < smaller(first_x + width, layout.cells.x);
    typename Access::template Reader<false> cells(sweep, x, x + 1, y);
    typename Access::template Reader<true> beside(sweep, first_x - 1, first_x + width,
                                                  y + smaller(lane, rows - 1));
    cells.request(begin - 1);
    if constexpr (role == Role::feeds_edges) {
      beside.request(begin - 1);
      give_edges(beside.take(begin - 1), begin - 1);
      beside.request(begin);
    }
    if constexpr (!is_flat) barrier();

    const Pair omega = omega_of_column(sweep, smaller(larger(x, 0), layout.cells.x), cells.row());
    const float* given = sweep.rows.force->as_float;
    const MomentSite<float> common{
        0, {given[0], given[1], given[2]}, sweep.constant_squared, sweep.spared_omega};
    const std::uint32_t seed = rounding_seed(Int3{x, y, 0} + sweep.origin, sweep.rows.force->step);
    // An early request for floats would hold registers that the column needs.
    constexpr bool requests_late = role == Role::owns && !is_flat && !Codec::is_fixed_point;
    Column<L, Pair, has_twist> memory{};
    for (int layer = begin - 1; layer <= end; ++layer) {
      Cell m = cells.take(layer);
      if (!requests_late) cells.request(smaller(layer + 1, end));
      if (sweep.ahead > 0 && layer + sweep.ahead <= end) cells.prefetch(first_x, layer + sweep.ahead);

      const Place place = cells.place_in(layer - 1);
      const unsigned lengths = role == Role::owns && sweep.mixing.holds(place)
                                   ? __ldg(reinterpret_cast<const std::uint16_t*>(sweep.mixing.at(place)))
                                   : 0;

      Line<Pair> lines[middle_lines];
      LayerTwist<Pair> layer_twist;
      move_along_x(m, layer, lines, layer_twist);
      if constexpr (!is_flat) {
        Exchange& exchange = shared().exchanges[buffers == 2 ? layer & 1 : 0];
        if constexpr (buffers == 1) barrier();
        give(exchange, lines, m);
        if constexpr (role == Role::feeds_edges) {
          const Cell edges = beside.take(layer + 1);
          beside.request(smaller(layer + 2, end));
          give_edges(edges, layer + 1);
        }
        barrier();
        if (role != Role::owns) continue;
        take(exchange, lines, layer_twist);
      }
      m = memory.feed(lines);
      const Twist<L, Pair> twist = memory.feed(layer_twist);
      if (requests_late) cells.request(smaller(layer + 1, end));

      MomentSite<Pair> site = in_all_lanes<Pair>(common);
      site.omega = omega;
      if (sweep.varies_by_layer && layer > begin) adjust_site(sweep, layer - 1, place, site);
      if (lengths != 0) {
        site.mixing = StoredMoments::mixing(
            m, site.omega, Pair(MixingLengths::unit) * Pair{float(lengths & 0xff), float(lengths >> 8)});
      }
      StoredMoments::relax<has_twist>(m, site, twist);
      const std::uint32_t own_seed = seed + (layer - 1) * (is_flat ? seed_per_y : seed_per_z);
      encode_moments<Codec>(m, {float(int(mix_seed(own_seed))), float(int(mix_seed(own_seed + seed_per_x)))});
      if (is_owned && layer > begin) Access::store(sweep.target, place, m);
    }
  }

  /// Each lane has the cells before and after one row.
  static OSTRO_DEVICE void give_edges(const Cell& m, int layer) {
    Line<Pair> lines[x_lines<L>];
    spread_along_x(m, lines);
    Edge before{}, after{};
    unroll<x_lines<L>>(
        [&]<int n>() { before.values[n] = lines[n].up.low, after.values[n] = lines[n].down.high; });
    unroll<has_twist ? 2 : 0>([&]<int k>() {
      before.values[middle_lines + k] = m.velocity(1 + k).low;
      after.values[middle_lines + k] = m.velocity(1 + k).high;
    });
    if (threadIdx.x >= rows) return;
    shared().edges[layer & 1][threadIdx.x][0] = before;
    shared().edges[layer & 1][threadIdx.x][1] = after;
  }

  static OSTRO_DEVICE Pair omega_of_column(const Sweep& sweep, int x, int y) {
    using Sites = MomentSites<L>;
    const Pair omega{Sites::omega_along(sweep.medium, 0, x), Sites::omega_along(sweep.medium, 0, x + 1)};
    return is_flat ? omega : smaller(omega, Pair(Sites::omega_along(sweep.medium, 1, y)));
  }

  /// Takes what varies along the march from the sponges, the zone and the buoyancy.
  static OSTRO_DEVICE void adjust_site(const Sweep& sweep, int layer, Place place, MomentSite<Pair>& site) {
    site.omega = smaller(site.omega, Pair(MomentSites<L>::omega_along(sweep.medium, last, layer)));
    const Zone& zone = sweep.medium.zone;
    const auto pair_at = [&](const void* values, std::int64_t first) {
      return *reinterpret_cast<const Pair*>(static_cast<const float*>(values) + first + place);
    };
    if (zone.is_everywhere() && zone.omega != nullptr) site.omega = pair_at(zone.omega, 0);
    if (zone.is_everywhere() && zone.force != nullptr) {
      unroll<L::dimensions>([&]<int axis>() {
        site.force[axis] = Pair(sweep.rows.force->in_zone[axis]) * pair_at(zone.force, axis * zone.stride);
      });
    }
    if (const Buoyancy& buoyancy = sweep.medium.buoyancy; buoyancy.exists())
      buoyancy.add_to<L::dimensions, float>(site.force, pair_at(buoyancy.excess, 0));
  }

  static OSTRO_DEVICE void move_along_x(const Cell& m, int layer, Line<Pair> (&lines)[middle_lines],
                                        LayerTwist<Pair>& twist) {
    Line<Pair> along_x[x_lines<L>];
    spread_along_x(m, along_x);
    const int lane = threadIdx.x % warp_size;
    Edge edge{};
    if constexpr (!is_flat) edge = shared().edges[layer & 1][threadIdx.x / warp_size][lane / 16];
    const auto from_before = [&](Pair own, float beside) {
      const float next = __shfl_up_sync(whole_warp, own.high, 1);
      return Pair{!is_flat && lane == 0 ? beside : next, own.low};
    };
    const auto from_after = [&](Pair own, float beside) {
      const float next = __shfl_down_sync(whole_warp, own.low, 1);
      return Pair{own.high, !is_flat && lane == warp_size - 1 ? beside : next};
    };
    unroll<x_lines<L>>([&]<int n>() {
      along_x[n].up = from_before(along_x[n].up, edge.values[n]);
      along_x[n].down = from_after(along_x[n].down, edge.values[n]);
    });
    turn_to_middle<L>(along_x, lines);
    if constexpr (has_twist) {
      const auto difference = [&](int axis) {
        const float beside = edge.values[middle_lines + axis - 1];
        return from_after(m.velocity(axis), beside) - from_before(m.velocity(axis), beside);
      };
      twist.velocity[0] = m.velocity(0);
      twist.last_across[0] = difference(last);
      if constexpr (!is_flat) {
        twist.velocity[1] = m.velocity(1);
        twist.within = difference(1);
      }
    }
  }

  static OSTRO_DEVICE void give(Exchange& exchange, const Line<Pair> (&lines)[middle_lines], const Cell& m) {
    unroll<quads>([&]<int q>() {
      constexpr bool is_last = q == quads - 1;
      constexpr int second = is_last ? 0 : 2 * q + 1;
      if constexpr (is_last && !has_twist) {
        exchange[0][q][threadIdx.x] = {lines[2 * q].up, lines[2 * q].down};
      } else {
        exchange[0][q][threadIdx.x] = {lines[2 * q].up, is_last ? m.velocity(0) : lines[second].up};
        exchange[1][q][threadIdx.x] = {lines[2 * q].down, is_last ? m.velocity(last) : lines[second].down};
      }
    });
  }

  static OSTRO_DEVICE void take(const Exchange& exchange, Line<Pair> (&lines)[middle_lines],
                                LayerTwist<Pair>& twist) {
    const unsigned below = threadIdx.x - warp_size, above = threadIdx.x + warp_size;
    unroll<quads - 1>([&]<int q>() {
      const Quad up = exchange[0][q][below], down = exchange[1][q][above];
      lines[2 * q].up = up.first, lines[2 * q + 1].up = up.second;
      lines[2 * q].down = down.first, lines[2 * q + 1].down = down.second;
    });
    constexpr int q = quads - 1;
    const Quad up = exchange[0][q][below], down = exchange[has_twist][q][above];
    lines[2 * q].up = up.first;
    lines[2 * q].down = has_twist ? down.first : down.second;
    if constexpr (has_twist) {
      twist.within = twist.within + up.second - exchange[0][q][above].second;
      twist.last_across[1] = down.second - exchange[1][q][below].second;
    }
  }
};

template <class March, int threads, int blocks>
__global__ void __launch_bounds__(threads, blocks)
    moment_march_kernel(const __grid_constant__ MomentSweep sweep) {
  March::run(sweep);
}

}  // namespace ostro::cuda
