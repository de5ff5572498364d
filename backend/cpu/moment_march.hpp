// The CPU's dense kernel for stored moments. A thread takes a tile layer by layer, and each layer row by row:
//
//   spread_row    reads a row with a pack more at each end, and leaves its lines along x
//   finish_row    reads them shifted, which moves them; leaves its lines along the middle axis; and with
//   those
//                 of the two rows before, feeds the columns of the row before, which give the layer before
//
// The lines stay in the first cache, and the tile's columns in the second.
#pragma once

#include "backend/cpu/moment_kernels.hpp"
#include "backend/cpu/moment_packs.hpp"
#include "backend/moments/march.hpp"

namespace ostro::cpu::OSTRO_CPU_TARGET {

template <Lattice L, class Codec, bool has_twist>
class MomentMarch {
  using Value = Pack<float>;
  using Stored = typename Codec::Stored;
  using Cell = CellMoments<L, Value>;
  static constexpr int lanes = Value::lanes, packs = moment_tile_width / lanes, last = L::dimensions - 1;
  static constexpr bool is_flat = L::dimensions == 2;

  /// What a pack of the last two rows has left for the next.
  struct Waiting {
    Value rest[middle_lines], up[middle_lines], older_up[middle_lines];
    LayerTwist<Value> twist;
    Value last_velocity;
  };

 public:
  struct Scratch {
    /// By line, and at rest, up and down; then the velocity.
    alignas(64) float along_x[3 * x_lines<L> + 3][moment_tile_width + 2 * lanes];
    Waiting waiting[packs];
    Column<L, Value, has_twist> columns[is_flat ? 1 : moment_tile_rows][packs];
  };

  static void run(const Pass& sweep, const CellBox& cells, std::byte* scratch) {
    const MomentMarch march(sweep, cells, *reinterpret_cast<Scratch*>(scratch));
    const int first_row = is_flat ? 0 : cells.begin.y, rows = is_flat ? 1 : cells.extents().y;
    constexpr int ring = is_flat ? 0 : 1;
    for (int layer = cells.begin[last] - 1; layer <= cells.end[last]; ++layer) {
      for (int row = -ring; row < rows + ring; ++row) {
        march.spread_row(first_row + row, layer);
        const Int3 finished = is_flat ? Int3{0, layer - 1, 0} : Int3{0, first_row + row - 1, layer - 1};
        march.finish_row(row - ring, finished, layer > cells.begin[last]);
      }
    }
  }

 private:
  MomentMarch(const Pass& sweep, const CellBox& cells, Scratch& scratch)
      : sweep_(sweep), layout_(sweep.layout), begin_(cells.begin.x), end_(cells.end.x), scratch_(scratch) {}

  __attribute__((noinline)) void spread_row(int row, int layer) const {
    const Fetched across = is_flat ? Fetched{} : Fetched::at(row, layout_.cells.y, layout_.periodic.y);
    const Fetched along = Fetched::at(layer, layout_.cells[last], layout_.periodic[last]);
    const Stored* first =
        static_cast<const Stored*>(sweep_.source.data) +
        layout_.place_of(is_flat ? Int3{0, along.index, 0} : Int3{0, across.index, along.index});
    const std::int64_t stride = sweep_.source.stride, ahead = layout_.pitch();
    const int width = round_up(layout_.cells.x, row_alignment);
    for (int x = begin_ - lanes; x <= end_; x += lanes) {
      // Past an end that is not periodic the values do not matter, since the cell at that end is listed.
      const Stored* source = first + (x < 0 ? width - lanes : x == width ? 0 : x);
      Cell m;
      unroll<Cell::count>([&]<int k>() OSTRO_LAMBDA {
        m.values[k] = load(source + k * stride);
        __builtin_prefetch(source + k * stride + ahead, 0, 2);
      });
      decode_moments<Codec>(m);
      if (across.is_mirrored) [[unlikely]]
        mirror<1>(m);
      if (along.is_mirrored) [[unlikely]]
        mirror<last>(m);
      Line<Value> lines[x_lines<L>];
      spread_along_x(m, lines);
      const int at = x - begin_ + lanes;
      unroll<x_lines<L>>([&]<int n>() OSTRO_LAMBDA {
        store(&scratch_.along_x[3 * n][at], lines[n].rest);
        store(&scratch_.along_x[3 * n + 1][at], lines[n].up);
        store(&scratch_.along_x[3 * n + 2][at], lines[n].down);
      });
      unroll<has_twist ? L::dimensions : 0>([&]<int axis>() OSTRO_LAMBDA {
        store(&scratch_.along_x[3 * x_lines<L> + axis][at], m.velocity(axis));
      });
    }
  }

  /// `column_row` is negative while the rows before the tile's first are read.
  __attribute__((noinline)) void finish_row(int column_row, Int3 row, bool writes) const {
    MomentSite<Value> site = in_all_lanes<Value>(MomentSite<float>::of(MomentSites<L>::site(sweep_)));
    const std::int64_t stride = sweep_.target.stride;
    const bool varies = sweep_.medium.has_sponge() || sweep_.medium.zone.is_everywhere();
    const Buoyancy& buoyancy = sweep_.medium.buoyancy;
    const MomentSite<Value> common = site;
    const std::uint32_t seed = rounding_seed(row + sweep_.origin, sweep_.rows.force->step);
    const Place first = writes && column_row >= 0 ? layout_.place_of(row) : 0;
    Stored* target = static_cast<Stored*>(sweep_.target.data) + first;
    const MixingLengths mixing = sweep_.moment_shell->mixing;
    for (int x = begin_, pack = 0; x < end_; x += lanes, ++pack) {
      Line<Value> lines[middle_lines];
      LayerTwist<Value> layer_twist;
      move_along_x(x - begin_ + lanes, lines, layer_twist);
      if constexpr (!is_flat)
        move_along_middle(scratch_.waiting[pack], x - begin_ + lanes, lines, layer_twist);
      if (column_row < 0) continue;

      auto& column = scratch_.columns[column_row][pack];
      Cell m = column.feed(lines);
      const Twist<L, Value> twist = column.feed(layer_twist);
      if (!writes) continue;
      if (buoyancy.exists()) site = common;
      if (varies) load_site(site, {x, row.y, row.z});
      if (buoyancy.exists())
        buoyancy.add_to<L::dimensions, float>(site.force, load(buoyancy.excess_at<float>(first + x)));
      if (mixing.holds(first))
        site.mixing =
            StoredMoments::mixing(m, site.omega, Value(MixingLengths::unit) * load(mixing.at(first + x)));
      StoredMoments::relax<has_twist>(m, site, twist);
      if constexpr (Codec::is_fixed_point) encode_moments<Codec>(m, mixed_seeds(seed + x * seed_per_x));
      unroll<Cell::count>([&]<int k>() OSTRO_LAMBDA {
        store(target + k * stride + x, m.values[k]);
        __builtin_prefetch(target + k * stride + x + layout_.pitch(), 1, 2);
      });
    }
  }

  [[nodiscard]] OSTRO_INLINE Value velocity_at(int axis, int at) const {
    return load(&scratch_.along_x[3 * x_lines<L> + axis][at]);
  }

  OSTRO_INLINE void move_along_x(int at, Line<Value> (&lines)[middle_lines], LayerTwist<Value>& twist) const {
    Line<Value> arrived[x_lines<L>];
    unroll<x_lines<L>>([&]<int n>() OSTRO_LAMBDA {
      arrived[n] = {load(&scratch_.along_x[3 * n][at]), load(&scratch_.along_x[3 * n + 1][at - 1]),
                    load(&scratch_.along_x[3 * n + 2][at + 1])};
    });
    turn_to_middle<L>(arrived, lines);
    if constexpr (has_twist) {
      twist.velocity[0] = velocity_at(0, at);
      twist.last_across[0] = velocity_at(last, at + 1) - velocity_at(last, at - 1);
      if constexpr (!is_flat) {
        twist.velocity[1] = velocity_at(1, at);
        twist.within = velocity_at(1, at + 1) - velocity_at(1, at - 1);
      }
    }
  }

  /// Exchanges a row's lines and twist for those that arrive in the row before.
  OSTRO_INLINE void move_along_middle(Waiting& waiting, int at, Line<Value> (&lines)[middle_lines],
                                      LayerTwist<Value>& twist) const {
    unroll<middle_lines>([&]<int n>() OSTRO_LAMBDA {
      const Line<Value> fresh = lines[n];
      lines[n] = {waiting.rest[n], waiting.older_up[n], fresh.down};
      waiting.older_up[n] = waiting.up[n];
      waiting.up[n] = fresh.up;
      waiting.rest[n] = fresh.rest;
    });
    if constexpr (has_twist) {
      // A waiting twist has its terms from the row below, and lacks those from the row above.
      const Value last_velocity = velocity_at(last, at);
      LayerTwist<Value> fresh = twist;
      fresh.within = fresh.within + waiting.twist.velocity[0];
      fresh.last_across[1] = waiting.last_velocity;
      twist = waiting.twist;
      twist.within = twist.within - fresh.velocity[0];
      twist.last_across[1] = last_velocity - twist.last_across[1];
      waiting.twist = fresh;
      waiting.last_velocity = last_velocity;
    }
  }

  /// Takes what varies along the row from the sponges and the zone.
  OSTRO_INLINE void load_site(MomentSite<Value>& site, Int3 cell) const {
    const Medium& medium = sweep_.medium;
    if (medium.has_sponge()) {
      const float of_row = smaller(MomentSites<L>::omega_along(medium, 1, cell.y),
                                   MomentSites<L>::omega_along(medium, 2, cell.z));
      site.omega = smaller(Value(of_row), load(static_cast<const float*>(medium.omega_along[0]) + cell.x));
    }
    const Zone& zone = medium.zone;
    if (!zone.is_everywhere()) return;
    const Place place = layout_.place_of(cell);
    if (zone.omega != nullptr) site.omega = load(static_cast<const float*>(zone.omega) + place);
    for (int axis = 0; zone.force != nullptr && axis < L::dimensions; ++axis) {
      site.force[axis] = Value(float(sweep_.rows.force->in_zone[axis])) *
                         load(static_cast<const float*>(zone.force) + axis * zone.stride + place);
    }
  }

  const Pass& sweep_;
  const GridLayout layout_;
  const int begin_, end_;
  Scratch& scratch_;
};

}  // namespace ostro::cpu::OSTRO_CPU_TARGET
