// A 3D window's next plane, on its way into shared memory while the block works on the one before.
//
// The copies are asynchronous and 16 bytes wide, so they take no registers and pass by the first-level cache,
// which is too small to hold a plane's loads in flight. Streaming along y and z is in the addresses. Along x
// the rows are one piece wider on each side, and the reader takes the step.
#pragma once

#include <cuda_pipeline.h>

#include "backend/cuda/kernels.hpp"
#include "backend/cuda/warp.cuh"

namespace ostro::cuda {

template <Lattice L, class Stored, int width, int rows, int halo, int threads>
class PlanePrefetch {
  static constexpr int piece = 16 / sizeof(Stored), margin = round_up(halo + 1, piece),
                       pitch = width + 2 * margin;
  /// Two neighbouring lanes must share a 32-byte sector, or each fetches it. So a row's outer lanes may be
  /// idle.
  static constexpr int idle = margin / piece % 2, row_lanes = pitch / piece + 2 * idle,
                       pieces = rows * row_lanes;
  /// A team of whole warps has a thread for each piece, and takes a share of the directions.
  static constexpr int team_size = round_up(pieces, warp_size), teams = threads / team_size;
  static_assert(teams > 0);

 public:
  static constexpr int values = L::directions * rows * pitch + 2 * piece;

  /// The window's first own column is `left`, and its first row, halo included, is `front`.
  OSTRO_DEVICE PlanePrefetch(const GridLayout& layout, Stored* shared, int left, int front)
      : shared_(shared + idle * piece) {
    const int own = threadIdx.x % team_size, row = own / row_lanes, along = (own % row_lanes - idle) * piece;
    // Past a wall the copies wrap as well, and bring values that no cell uses.
    const int x = modulo(left - margin + along, round_up(layout.cells.x, row_alignment)),
              y = modulo(front + row, layout.cells.y);
    place_ = afresh(layout.place_of({x, y, 0}));
    const int ends = (y == 0 ? 1 : 0) + (y == layout.cells.y - 1 ? 2 : 0);
    offset_and_ends_ =
        afresh(row < rows && along >= 0 && along < pitch ? 4 * (row * pitch + along) + ends : -1);
  }

  /// Asks for one of so many portions: a whole plane at once would hold up the block's other memory
  /// instructions until it had nearly arrived. All threads must be done reading the plane before.
  template <int portion = 0, int portions = 1>
  OSTRO_DEVICE void request(const WindowSweep& sweep, const GridLayout& layout, int z) const {
    const int team = threadIdx.x / team_size;
    if (const int packed = afresh(offset_and_ends_); packed >= 0) {
      const unsigned row = layout.pitch(), plane = row * layout.cells.y;
      const Place places[3] = {place_ + ((packed & 2) != 0 ? row - plane : row), place_,
                               place_ - ((packed & 1) != 0 ? row - plane : row)};
      unroll<teams>([&]<int member_of>() {
        if (team != member_of) return;
        unroll<divide_up(L::directions - member_of, teams)>([&]<int n>() {
          if constexpr (n * portions / divide_up(L::directions - member_of, teams) != portion) return;
          constexpr int i =
              member_of * (L::directions / teams) + smaller(member_of, L::directions % teams) + n;
          constexpr Int3 c = velocity<L, i>();
          __pipeline_memcpy_async(shared_ + i * rows * pitch + packed / 4,
                                  static_cast<const Stored*>(sweep.sources[i]) +
                                      (places[c.y + 1] + plane * GridLayout::move(z, -c.z, layout.cells.z)),
                                  16);
        });
      });
    }
    __pipeline_commit();
  }

  /// For the whole block.
  static OSTRO_DEVICE void await() {
    __pipeline_wait_prior(0);
    __syncthreads();
  }

  /// Where the cell at (x, y) of the window, halo included, finds its values.
  [[nodiscard]] OSTRO_DEVICE const Stored* cell(int x, int y) const {
    return shared_ + y * pitch + x - halo + margin;
  }

  template <int i>
  static OSTRO_DEVICE Stored pull(const Stored* cell) {
    return cell[i * rows * pitch - velocity<L, i>().x];
  }

 private:
  Stored* shared_;
  // Of this thread's piece, in few registers: its place in plane 0; and four times its offset in the
  // prefetch, plus a bit for each end of y that it lies at, or -1 if there is no piece.
  Place place_;
  int offset_and_ends_;
};

}  // namespace ostro::cuda
