// One step a pass, in one launch: some blocks take the list's chunks and the rest the dense grid. They write
// different cells, so they need no order.
//
// A dense thread takes a few cells along x, with one aligned load for each direction and one more value for
// those that move along x. Rows beside a wall go cell by cell.
#pragma once

#include "backend/cuda/chunk_update.cuh"
#include "backend/cuda/kernels.hpp"

namespace ostro::cuda {

template <class S, int cells>
class SingleStep {
  using L = typename S::L;
  using Precision = typename S::Precision;
  using Real = typename S::Real;
  using Stored = typename S::Stored;

 public:
  static OSTRO_DEVICE void run(const StepSweep& sweep, unsigned block) {
    const GridLayout layout = S::known(sweep.layout);
    const unsigned thread = sweep.first_thread + block * chunk_size + threadIdx.x,
                   per_row = layout.pitch() / cells, row = thread / per_row;
    const unsigned z = L::dimensions == 2 ? 0 : row / unsigned(layout.cells.y);
    const Int3 first{int(thread - row * per_row) * cells, int(row - z * layout.cells.y), int(z)};
    const bool active = row < sweep.end_row && first.x < layout.cells.x;
    const unsigned reserved_word =
        active && sweep.reserved != nullptr ? sweep.reserved[layout.word_of(first)] : 0;
    await_previous_kernel();
    if (!active) return;

    if (S::general && sweep.medium.buoyancy.exists())
      prefetch(sweep.medium.buoyancy.excess_at<Real>(thread * cells));
    Stored pulled[cells][L::directions];
    constexpr Int3 across{0, 1, L::dimensions == 3};
    if (first.x + cells <= layout.cells.x && !layout.crosses_wall(first, across) &&
        !layout.crosses_wall(first, -across)) {
      pull_packets(layout, sweep.source, first, pulled);
    } else {
      unroll<cells>([&]<int v>() {
        const Buffer dense{sweep.source.data, sweep.source.stride};
        pull<L>(layout, dense, {smaller(first.x + v, layout.cells.x - 1), first.y, first.z}, 0, pulled[v]);
      });
    }

    Real f[cells][L::directions];
    unroll<cells>([&]<int v>() {
      for_each_direction<L>([&]<int i>() { f[v][i] = Precision::decode(pulled[v][i]); });
      const Int3 cell = first + Int3{v, 0, 0};
      Site<Real> site = S::general && sweep.medium.zone.is_everywhere() ? S::site_in_zone(sweep, cell)
                                                                        : S::site(sweep, cell);
      S::add_buoyancy(sweep.medium, thread * cells + v, site);
      S::collide(f[v], site);
    });
    store_cells<S>(f, reserved_word >> (first.x & 31) & ((1U << cells) - 1),
                   [&](int i) { return sweep.target.direction<Stored>(i) + thread * cells; });
  }

 private:
  static OSTRO_DEVICE void pull_packets(const GridLayout& layout, const Buffer& source, Int3 first,
                                        Stored (&pulled)[cells][L::directions]) {
    const Place own = layout.place_of(first);
    for_each_direction<L>([&]<int i>() {
      constexpr Int3 c = velocity<L, i>();
      const Stored* values = source.direction<Stored>(i);
      if constexpr (cells > 1 || c.x == 0) {
        const auto packet = *reinterpret_cast<const Packet<Stored, cells>*>(
            values + layout.place_of(layout.neighbour(first, {0, -c.y, -c.z})));
        unroll<cells>([&]<int v>() {
          constexpr int upstream = v - velocity<L, i>().x;
          if constexpr (upstream >= 0 && upstream < cells) pulled[v][i] = packet.value[upstream];
        });
      }
      if constexpr (c.x != 0) {
        constexpr int v = c.x > 0 ? 0 : cells - 1;
        const Int3 cell = first + Int3{v, 0, 0};
        pulled[v][i] =
            *(layout.crosses_wall(cell, {-c.x, 0, 0}) ? source.direction<Stored>(opposite(i)) + (own + v)
                                                      : values + layout.place_of(layout.neighbour(cell, -c)));
      }
    });
  }
};

template <class S, int cells, int blocks>
__global__ void __launch_bounds__(chunk_size, blocks)
    single_step_kernel(const __grid_constant__ StepSweep sweep) {
  const auto chunks_before = [&](unsigned block) {
    return smaller(unsigned(block * sweep.chunks_per_block >> 32), unsigned(sweep.list.chunk_count));
  };
  if (const unsigned chunk = chunks_before(blockIdx.x); chunks_before(blockIdx.x + 1) > chunk) {
    ChunkUpdate<S>::run(sweep, chunk);
  } else {
    SingleStep<S, cells>::run(sweep, blockIdx.x - chunk);
  }
}

}  // namespace ostro::cuda
