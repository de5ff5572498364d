// The CPU's dense kernel. A window marches along the last axis with each step of the pass one layer (and in
// 3D one row) behind the step before. An inner stage lives in rings of rows, sized to stay in the cache:
//
//   source grid --step 1--> ring 1 --step 2--> ring 2 ... --step T--> target grid
//      layer n              layer n            layer n - 1            layer n - T + 1
//
// Each stage is one cell narrower than the last across rows, and along them all are one alignment unit wider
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
  /// Only whole cache lines are fast that way, and rows of half precision may end within one.
  static constexpr bool can_bypass_cache = row_alignment * sizeof(Stored) % 64 == 0;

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
    for (int lead = job_.cells.begin[march_axis] - (depth - 1); lead < job_.cells.end[march_axis] + depth - 1;
         ++lead) {
      constexpr bool has_rows = L::dimensions == 3;
      for (int lead_y = has_rows ? begin(1, depth - 1) : 0;
           lead_y < (has_rows ? job_.cells.end.y + depth - 1 : 1); ++lead_y) {
        for (int stage = 0; stage < depth; ++stage) {
          const Int3 row = has_rows ? Int3{0, lead_y - stage, lead - stage} : Int3{0, lead - stage, 0};
          const int halo = depth - 1 - stage;
          if (row.y < begin(1, halo) || row.y >= end(1, halo)) continue;
          if (!has_rows || (row.z >= begin(2, halo) && row.z < end(2, halo))) update(stage, row);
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

  /// The rings of one stage, seen from one row: gives the row at a step from it, indexed by x.
  struct RingRows {
    Stored* first;
    RingShape shape;
    int in_short, in_long;

    OSTRO_INLINE Stored* operator()(int direction, Int3 step) const {
      const bool is_long = velocity_of<L>(direction)[march_axis] > 0;
      const int rows = is_long ? shape.long_rows : shape.short_rows;
      int slot = (is_long ? in_long : in_short) + step[march_axis] * shape.layer_rows +
                 (L::dimensions == 3 ? step.y : 0);
      slot += slot < 0 ? rows : slot >= rows ? -rows : 0;
      return first + std::int64_t(direction * shape.long_rows + slot) * shape.pitch;
    }
  };

  [[nodiscard]] OSTRO_INLINE RingRows ring_rows(int stage, Int3 row) const {
    const Int3 own = row - job_.cells.begin + Int3{0, pass_.window.depth - 1, pass_.window.depth - 1};
    const unsigned number = L::dimensions == 2 ? own.y : own.z * ring_.layer_rows + own.y;
    return {reinterpret_cast<Stored*>(job_.rings) + stage * ring_.values(L::directions) - x_begin_, ring_,
            int(number % ring_.short_rows), int(number % ring_.long_rows)};
  }

  void update(int stage, Int3 row) {
    const Int3 grid_row = in_grid(row);
    const bool is_last = stage == pass_.window.depth - 1;
    RowUpdate<S> update(pass_, grid_row, stage);
    if (is_last) {
      update.write_to([&](int i) OSTRO_LAMBDA {
        return pass_.target.template direction<Stored>(i) + layout_.place_of(row);
      });
    } else {
      update.write_to([rings = ring_rows(stage, row)](int i) OSTRO_LAMBDA { return rings(i, {}); });
    }
    const int begin = is_last ? job_.cells.begin.x : x_begin_, end = is_last ? job_.cells.end.x : x_end_;

    if (stage > 0) {
      update.read_from(layout_, grid_row, ring_rows(stage - 1, row), !wraps_x_ && x_begin_ == 0,
                       !wraps_x_ && x_end_ >= layout_.cells.x);
      return is_last && job_.bypass_cache ? update.template run<false, can_bypass_cache>(begin, end)
                                          : update.template run<false, false>(begin, end);
    }
    const auto rows = [&](int i, Int3 step) OSTRO_LAMBDA {
      return pass_.source.template direction<const Stored>(i) +
             layout_.place_of(layout_.neighbour(grid_row, step));
    };
    update.read_from(layout_, grid_row, rows, x_begin_ <= 0 || wraps_x_,
                     x_end_ >= layout_.cells.x || wraps_x_);
    if (!job_.bypass_cache && !wraps_x_) return update.template run<false, false>(begin, end);
    if (is_last) return update.template run<true, can_bypass_cache>(begin, end);
    for (int x = begin; x < end;) {  // In up to three pieces, where the window wraps.
      const int from = wraps_x_ ? modulo(x, layout_.cells.x) : x;
      const int count = wraps_x_ ? smaller(end - x, layout_.cells.x - from) : end - x;
      update.template run<true, false>(from, from + count, x - from);
      x += count;
    }
  }

  const Pass& pass_;
  const TileJob& job_;
  const GridLayout layout_;
  const RingShape ring_;
  bool wraps_x_;
  int x_begin_, x_end_;
};

}  // namespace ostro::cpu::OSTRO_CPU_TARGET
