// The GPU's dense kernel for stored moments. A block marches a tile along the last axis.
//
//              lane 0 | lanes 1 to 30: 60 cells | lane 31
//   first warp        |  only feeds             |            A warp is a row, and a thread two cells of it.
//   ...               |  owned                  |            Lines move along x by shuffles, between rows
//   last warp         |  only feeds             |            through shared memory, and onward in registers.
//
// A thread loads the next layer before it works on this one. A flat tile is a single warp.
#pragma once

#include "backend/cuda/cell_pair.cuh"
#include "backend/cuda/moment_kernels.hpp"
#include "backend/moments/march.hpp"

namespace ostro::cuda {

/// With two buffers in shared memory a layer needs one barrier, and with one it needs two.
template <Lattice L, class Codec, bool has_twist, int rows, int buffers>
class MomentMarch {
  using Stored = typename Codec::Stored;
  using Cell = CellMoments<L, Pair>;
  using Packed = std::conditional_t<Codec::is_fixed_point, unsigned, float2>;
  static constexpr int last = L::dimensions - 1, threads = rows * warp_size;
  static constexpr bool is_flat = L::dimensions == 2;

  /// The nine lines that move one way, and one component of the velocity, go as five of these.
  struct alignas(16) Quad {
    Pair first, second;
  };
  static constexpr int quads = 5;
  using Exchange = Quad[2][quads][threads];

 public:
  static constexpr int owned_rows = is_flat ? 1 : rows - 2;
  static constexpr std::size_t shared_bytes = is_flat ? 0 : buffers * sizeof(Exchange);

  static OSTRO_DEVICE void run(const MomentSweep& sweep) {
    const GridLayout& layout = sweep.layout;
    const int lane = threadIdx.x % warp_size;
    const int row =
        __shfl_sync(whole_warp, threadIdx.x / warp_size, 0);  // The compiler then knows it is uniform.
    const unsigned tile_row = blockIdx.x / sweep.windows.x;
    const int first_x = int(blockIdx.x % sweep.windows.x) * sweep.width, x = first_x - 2 + 2 * lane;
    const int y = is_flat ? 0 : int(tile_row % sweep.windows.y) * owned_rows - 1 + row;
    const bool is_owned_row = is_flat || (row > 0 && row <= owned_rows && y < layout.cells.y);
    const bool is_owned = lane > 0 && 2 * lane <= sweep.width && x < layout.cells.x;
    const int begin = sweep.first_layer + int(is_flat ? tile_row : tile_row / sweep.windows.y) * sweep.length;
    const int end = smaller(begin + sweep.length, sweep.end_layer);
    if (sweep.reserved != nullptr &&
        !__syncthreads_or(is_owned_row && has_free_cell(sweep, first_x, y, begin, end)))
      return;
    if (is_owned_row) {
      march<true>(sweep, x, y, is_owned, begin, end);
    } else if (y <= layout.cells.y) {
      march<is_flat>(sweep, x, y, false, begin, end);
    }
  }

 private:
  /// Warps meet here from either kind of march.
  static OSTRO_DEVICE void barrier() { asm volatile("barrier.sync 1;" ::: "memory"); }

  /// The address takes one instruction.
  template <int k, class Byte>
  static OSTRO_DEVICE Byte* moment_at(Byte* first, unsigned stride) {
    if constexpr (k == 0) return first;
    Byte* address;
    asm("mad.wide.u32 %0, %1, %2, %3;"
        : "=l"(address)
        : "r"(stride), "n"(k * int(sizeof(Stored))), "l"(first));
    return address;
  }

  static OSTRO_DEVICE Pair unpack(float2 pair) { return {pair.x, pair.y}; }
  static OSTRO_DEVICE Pair unpack(unsigned word) {
    return {float(std::int16_t(word)), float(std::int16_t(word >> 16))};
  }

  template <bool is_owned_row>
  static OSTRO_DEVICE void march(const MomentSweep& sweep, int x, int y, bool is_owned, int begin, int end) {
    const GridLayout& layout = sweep.layout;
    const auto stride = unsigned(sweep.source.stride);

    // Past an end of x that is not periodic the values do not matter, since the cell at that end is listed.
    const Fetched across = is_flat ? Fetched{} : Fetched::at(y, layout.cells.y, layout.periodic.y);
    const int even_width = round_up(layout.cells.x, 2);
    const Place column = across.index * layout.pitch() + (x < 0 ? even_width - 2 : x < even_width ? x : 0);
    const Place layer_places = (is_flat ? 1 : layout.cells.y) * layout.pitch();
    const auto fetched = [&](int layer) {
      return Fetched::at(layer, layout.cells[last], layout.periodic[last]);
    };
    Packed next[Cell::count];
    const auto load = [&](int layer) {
      const Stored* first =
          static_cast<const Stored*>(sweep.source.data) + (fetched(layer).index * layer_places + column);
      unroll<Cell::count>(
          [&]<int k>() { next[k] = __ldg(reinterpret_cast<const Packed*>(moment_at<k>(first, stride))); });
    };
    load(begin - 1);

    const Pair omega = omega_of_column(sweep, smaller(larger(x, 0), even_width), across.index);
    const float force[3] = {sweep.rows.force->as_float[0], sweep.rows.force->as_float[1],
                            sweep.rows.force->as_float[2]};
    const unsigned layer_words = (is_flat ? 1 : layout.cells.y) * layout.row_words();
    const unsigned word = across.index * layout.row_words() + (x >> 5);
    const std::uint32_t seed = rounding_seed(Int3{x, y, 0} + sweep.origin, sweep.rows.force->step);
    Column<L, Pair, has_twist> memory{};
    for (int layer = begin - 1; layer <= end; ++layer) {
      Cell m;
      unroll<Cell::count>([&]<int k>() { m.values[k] = unpack(next[k]); });
      load(smaller(layer + 1, end));
      unsigned reserved = is_owned && layer > begin ? 0 : ~0U;
      if (reserved == 0 && sweep.reserved != nullptr)
        reserved = sweep.reserved[(layer - 1) * layer_words + word];
      decode_moments<Codec>(m);
      if (across.is_mirrored) mirror<1>(m);
      if (fetched(layer).is_mirrored) mirror<last>(m);

      Line<Pair> lines[middle_lines];
      LayerTwist<Pair> layer_twist;
      move_along_x(m, lines, layer_twist);
      if constexpr (!is_flat) {
        extern __shared__ float4 shared[];
        Exchange& exchange = reinterpret_cast<Exchange*>(shared)[buffers == 2 ? layer & 1 : 0];
        if constexpr (buffers == 1) barrier();
        give(exchange, lines, m);
        barrier();
        if (!is_owned_row) continue;
        take(exchange, lines, layer_twist);
      }
      m = memory.feed(lines);
      const Twist<L, Pair> twist = memory.feed(layer_twist);

      const Place place = (layer - 1) * layer_places + column;
      MomentSite<Pair> site =
          in_all_lanes<Pair>({0, {force[0], force[1], force[2]}, sweep.constant_squared, sweep.spared_omega});
      site.omega = omega;
      if (sweep.varies_by_layer && layer > begin) adjust_site(sweep, layer - 1, place, site);
      StoredMoments::relax<has_twist>(m, site, twist);
      const std::uint32_t own_seed = seed + (layer - 1) * (is_flat ? seed_per_y : seed_per_z);
      encode_moments<Codec>(m, {float(int(mix_seed(own_seed))), float(int(mix_seed(own_seed + seed_per_x)))});
      store(sweep, place, m, reserved >> (x & 31) & 3);
    }
  }

  /// Whether the row has a cell to write in this lane's share of the layers. A tile with none is skipped.
  static OSTRO_DEVICE bool has_free_cell(const MomentSweep& sweep, int first_x, int y, int begin, int end) {
    const GridLayout& layout = sweep.layout;
    const int end_x = smaller(first_x + sweep.width, layout.cells.x);
    std::uint32_t free = 0;
    for (int layer = begin + threadIdx.x % warp_size; free == 0 && layer < end; layer += warp_size) {
      const std::uint32_t* words =
          sweep.reserved + layout.word_of(is_flat ? Int3{0, layer, 0} : Int3{0, y, layer});
      unroll<3>([&]<int n>() {
        const int word = smaller(first_x / 32 + n, (end_x - 1) / 32);
        free |=
            ~words[word] & ~0U << larger(first_x - 32 * word, 0) & ~0U >> larger(32 * word + 32 - end_x, 0);
      });
    }
    return free != 0;
  }

  static OSTRO_DEVICE Pair omega_of_column(const Sweep& sweep, int x, int y) {
    using Sites = MomentSites<L>;
    const Pair omega{Sites::omega_along(sweep.medium, 0, x), Sites::omega_along(sweep.medium, 0, x + 1)};
    return is_flat ? omega : smaller(omega, Pair(Sites::omega_along(sweep.medium, 1, y)));
  }

  /// Takes what varies along the march from the sponges and the zone.
  static OSTRO_DEVICE void adjust_site(const Sweep& sweep, int layer, Place place, MomentSite<Pair>& site) {
    site.omega = smaller(site.omega, Pair(MomentSites<L>::omega_along(sweep.medium, last, layer)));
    const Zone& zone = sweep.medium.zone;
    if (!zone.is_everywhere()) return;
    const auto pair_at = [&](const void* values, std::int64_t first) {
      return *reinterpret_cast<const Pair*>(static_cast<const float*>(values) + first + place);
    };
    if (zone.omega != nullptr) site.omega = pair_at(zone.omega, 0);
    if (zone.force == nullptr) return;
    unroll<L::dimensions>([&]<int axis>() {
      site.force[axis] = Pair(sweep.rows.force->in_zone[axis]) * pair_at(zone.force, axis * zone.stride);
    });
  }

  static OSTRO_DEVICE void move_along_x(const Cell& m, Line<Pair> (&lines)[middle_lines],
                                        LayerTwist<Pair>& twist) {
    Line<Pair> along_x[x_lines<L>];
    spread_along_x(m, along_x);
    unroll<x_lines<L>>([&]<int n>() {
      along_x[n].up = from_before(along_x[n].up);
      along_x[n].down = from_after(along_x[n].down);
    });
    turn_to_middle<L>(along_x, lines);
    if constexpr (has_twist) {
      twist.velocity[0] = m.velocity(0);
      twist.last_across[0] = from_after(m.velocity(last)) - from_before(m.velocity(last));
      if constexpr (!is_flat) {
        twist.velocity[1] = m.velocity(1);
        twist.within = from_after(m.velocity(1)) - from_before(m.velocity(1));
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

  /// Stores the cells whose bits are not set in `reserved`.
  static OSTRO_DEVICE void store(const MomentSweep& sweep, Place place, const Cell& m, unsigned reserved) {
    const auto target = [&]<int k>() {
      return moment_at<k>(static_cast<Stored*>(sweep.target.data) + place, unsigned(sweep.target.stride));
    };
    if (reserved == 0) {
      unroll<Cell::count>([&]<int k>() {
        const Pair pair = m.values[k];
        if constexpr (Codec::is_fixed_point) {
          __stwb(reinterpret_cast<unsigned*>(target.template operator()<k>()),
                 __byte_perm(__float_as_uint(pair.low), __float_as_uint(pair.high), 0x5410));
        } else {
          __stwb(reinterpret_cast<float2*>(target.template operator()<k>()), {pair.low, pair.high});
        }
      });
    } else if (reserved != 3) {
      unroll<Cell::count>([&]<int k>() {
        target.template operator()<k>()[reserved & 1] =
            stored_number<Codec>(reserved == 1 ? m.values[k].high : m.values[k].low);
      });
    }
  }
};

template <class March, int threads, int blocks>
__global__ void __launch_bounds__(threads, blocks)
    moment_march_kernel(const __grid_constant__ MomentSweep sweep) {
  March::run(sweep);
}

}  // namespace ostro::cuda
