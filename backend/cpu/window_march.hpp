// The CPU's dense kernel. A window marches along the last axis with each step of the pass one layer behind the
// step before. An inner level lives in a ring of three layers, sized to stay in the cache:
//
//   source grid --step 1--> ring 1 --step 2--> ring 2 ... --step T--> target grid
//      layer n              layer n            layer n - 1            layer n - T + 1
//
// Each level is one cell narrower than the last across rows, and along them all are one alignment unit wider
// than the tile. One step a pass is the same with no rings.
#pragma once

#include "backend/cpu/kernels.hpp"
#include "backend/cpu/row_update.hpp"

namespace ostro::cpu::OSTRO_CPU_TARGET {

template <class S>
class WindowMarch {
  using L = typename S::L;
  using Stored = typename S::Stored;
  static constexpr int march_axis = L::dimensions - 1;

 public:
  static void run(const Pass& pass, const TileJob& job) { WindowMarch(pass, job).march(); }

 private:
  WindowMarch(const Pass& pass, const TileJob& job)
      : pass_(pass), job_(job), layout_(S::known(pass.layout)), ring_(L::dimensions, pass.window) {
    const int row_end = round_up(layout_.cells.x, row_alignment);
    const bool whole_rows = job.cells.begin.x == 0 && job.cells.end.x == row_end;
    const int margin = whole_rows || pass.window.depth == 1 ? 0 : row_alignment;
    wraps_x_ = margin > 0 && layout_.periodic.x;
    x_begin_ = wraps_x_ ? job.cells.begin.x - margin : larger(0, job.cells.begin.x - margin);
    x_end_ = wraps_x_ ? job.cells.end.x + margin : smaller(row_end, job.cells.end.x + margin);
  }

  void march() {
    const int depth = pass_.window.depth;
    for (int lead = job_.cells.begin[march_axis] - (depth - 1); lead < job_.cells.end[march_axis] + depth - 1; ++lead) {
      for (int level = 0; level < depth; ++level) {
        const int layer = lead - level, halo = depth - 1 - level;
        if (layer < begin(march_axis, halo) || layer >= end(march_axis, halo)) continue;
        if constexpr (L::dimensions == 2) {
          update(level, {0, layer, 0});
        } else {
          for (int y = begin(1, halo); y < end(1, halo); ++y) update(level, {0, y, layer});
        }
      }
    }
    finish_streaming();
  }

  /// On a periodic axis a window's coordinates run on past the grid's ends.
  [[nodiscard]] int begin(int axis, int halo) const {
    return layout_.periodic[axis] ? job_.cells.begin[axis] - halo : larger(0, job_.cells.begin[axis] - halo);
  }
  [[nodiscard]] int end(int axis, int halo) const {
    const int wanted = job_.cells.end[axis] + halo;
    return layout_.periodic[axis] ? wanted : smaller(layout_.cells[axis], wanted);
  }

  [[nodiscard]] OSTRO_INLINE Int3 in_grid(Int3 row) const {
    if (unsigned(row.y) >= unsigned(layout_.cells.y)) row.y = modulo(row.y, layout_.cells.y);
    if (unsigned(row.z) >= unsigned(layout_.cells.z)) row.z = modulo(row.z, layout_.cells.z);
    return row;
  }

  /// Direction 0 of a row of a ring, from x_begin_ on.
  [[nodiscard]] OSTRO_INLINE Stored* ring_row(int level, Int3 row) const {
    const unsigned layer = unsigned(row[march_axis] + 3 * most_steps_per_pass) % 3;
    const int across = L::dimensions == 2 ? 0 : row.y - job_.cells.begin.y + pass_.window.depth - 1;
    return reinterpret_cast<Stored*>(job_.rings) +
           (std::int64_t(level * 3 + layer) * ring_.rows + across) * L::directions * ring_.pitch;
  }

  void update(int level, Int3 row) {
    const Int3 grid_row = in_grid(row);
    if (level == 0) {
      const auto rows = [&](int i, Int3 step) OSTRO_LAMBDA {
        return pass_.source.template direction<const Stored>(i) + layout_.place_of(layout_.neighbour(grid_row, step));
      };
      const RowUpdate<S> update(pass_, layout_, grid_row, level, rows, x_begin_ <= 0 || wraps_x_,
                                x_end_ >= layout_.cells.x || wraps_x_);
      if (pass_.window.depth == 1) return write_target<true>(update, row);
      return fill_first_ring(update, ring_row(0, row));
    }

    const auto rows = [&](int i, Int3 step) OSTRO_LAMBDA {
      return ring_row(level - 1, row + step) + i * ring_.pitch - x_begin_;
    };
    const RowUpdate<S> update(pass_, layout_, grid_row, level, rows, !wraps_x_ && x_begin_ == 0,
                              !wraps_x_ && x_end_ >= layout_.cells.x);
    if (level == pass_.window.depth - 1) return write_target<false>(update, row);
    update.template run<false, false>(x_begin_, x_end_, ring_row(level, row), ring_.pitch);
  }

  void fill_first_ring(const RowUpdate<S>& update, Stored* out) const {
    for (int x = x_begin_; x < x_end_;) {  // In up to three pieces, where the window wraps.
      const int from = wraps_x_ ? modulo(x, layout_.cells.x) : x;
      const int count = wraps_x_ ? smaller(x_end_ - x, layout_.cells.x - from) : x_end_ - x;
      update.template run<true, false>(from, from + count, out + (x - x_begin_), ring_.pitch);
      x += count;
    }
  }

  template <bool prefetch>
  void write_target(const RowUpdate<S>& update, Int3 row) const {
    const int begin = job_.cells.begin.x, end = job_.cells.end.x;
    const std::int64_t stride = pass_.target.stride;
    Stored* target = pass_.target.template direction<Stored>(0) + layout_.place_of(row);
    if (job_.bypass_cache) return update.template run<prefetch, true>(begin, end, target + begin, stride);
    update.template run<false, false>(begin, end, target + begin, stride);
  }

  const Pass& pass_;
  const TileJob& job_;
  const GridLayout layout_;
  const RingShape ring_;
  bool wraps_x_;
  int x_begin_, x_end_;
};

}  // namespace ostro::cpu::OSTRO_CPU_TARGET
