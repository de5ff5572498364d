// Shares a pass out among threads: windows first, then the listed cells over them.
#include <omp.h>

#include <algorithm>

#include "backend/cpu/kernels.hpp"
#include "backend/cpu/machine.hpp"

namespace ostro::cpu {
namespace {

/// A pass's windows, x fastest.
class Tiling {
 public:
  Tiling(const CellBox& box, Int3 tile)
      : first_(box.begin),
        cells_(box.extents()),
        tile_(tile),
        counts_{divide_up(cells_.x, tile.x), divide_up(cells_.y, tile.y), divide_up(cells_.z, tile.z)} {}

  [[nodiscard]] int size() const { return int(volume(counts_)); }
  [[nodiscard]] std::int64_t cells() const { return volume(cells_); }

  CellBox operator[](int number) const {
    const Int3 index{number % counts_.x, number / counts_.x % counts_.y, number / counts_.x / counts_.y};
    CellBox box;
    for (int axis = 0; axis < 3; ++axis) {
      box.begin[axis] = index[axis] * tile_[axis];
      box.end[axis] = std::min(cells_[axis], box.begin[axis] + tile_[axis]);
    }
    return {first_ + box.begin, first_ + box.end};
  }

 private:
  Int3 first_, cells_, tile_, counts_;
};

class CpuStepper final : public Stepper {
 public:
  CpuStepper(Device& device, const Kernels& kernels)
      : device_(device), kernels_(kernels), cache_(cache_bytes()) {}

  [[nodiscard]] std::vector<Window> windows(const GridLayout& layout, bool /*general*/,
                                            int depth) const override {
    const int value_bytes = kernels_.stored_bytes;
    std::vector<Window> found;
    for (const int size : {1, 4}) {  // For a small second-level cache, and for a large one.
      const Window window = kernels_.dimensions == 2
                                ? shaped(layout, depth, 4096 * size / value_bytes, 1)
                                : shaped(layout, depth, 2048 / value_bytes, 8 * depth + 8 * (size - 1));
      if (found.empty() || found[0].tile != window.tile) found.push_back(window);
    }
    return found;
  }

  [[nodiscard]] std::vector<int> promising_depths() const override {
    return kernels_.dimensions == 2 ? std::vector{4, 8} : std::vector{2, 3};
  }

  /// The list writes over the dense rows.
  [[nodiscard]] int cells_stored_together(const GridLayout& /*layout*/) const override { return 1; }

  void run(const Pass& pass) override { run_part(pass, 1); }

  double time(const Pass& pass) override {
    const double trial_cells = 1e6 * threads_for(pass),
                 share = std::min(1.0, trial_cells / double(pass.layout.places()));
    reserve_rings(pass.window);
    double best = HUGE_VAL, spent = 0;
    for (int trial = 0; trial < 5 && spent < 0.02; ++trial) {
      const double start = omp_get_wtime();
      const auto [dense_share, dense_seconds] = run_part(pass, share);
      const double seconds = omp_get_wtime() - start;
      best = std::min(best, dense_seconds / dense_share + (seconds - dense_seconds) / share);
      spent += seconds;
    }
    rings_ = {};
    return best;
  }

 private:
  /// Windows about so wide and so many rows across, and long enough to give each thread an equal share.
  [[nodiscard]] Window shaped(const GridLayout& layout, int depth, int width, int rows) const {
    const auto evenly = [](int cells, int most) { return divide_up(cells, divide_up(cells, most)); };
    const int march = kernels_.dimensions - 1, threads = device_.threads();
    Int3 tile{round_up(evenly(layout.cells.x, width), row_alignment), 1, 1};
    if (march == 2) tile.y = evenly(layout.cells.y, rows);
    const int columns =
        divide_up(layout.cells.x, tile.x) * (march == 2 ? divide_up(layout.cells.y, tile.y) : 1);
    int pieces = divide_up(layout.cells[march], 64 * depth);
    while (pieces < layout.cells[march] && columns * pieces % threads != 0 && columns * pieces < 16 * threads)
      ++pieces;
    tile[march] = divide_up(layout.cells[march], pieces);
    return {depth, tile};
  }

  /// One step a pass goes through memory in order.
  static Int3 single_step_tile(Int3 cells, int threads) {
    const int pieces = std::max<int>(1, int(volume(cells) >> 18) / threads) * threads;
    if (cells.z >= 4 * pieces) return {cells.x, cells.y, cells.z / (4 * pieces)};
    return {cells.x, divide_up(cells.y, divide_up(pieces, cells.z)), 1};
  }

  [[nodiscard]] Tiling tiling_of(const Pass& pass, int threads) const {
    const int march = kernels_.dimensions - 1;
    CellBox box{{}, {round_up(pass.layout.cells.x, row_alignment), pass.layout.cells.y, pass.layout.cells.z}};
    box.begin[march] = pass.layers.begin;
    box.end[march] = pass.layers.end;
    if (pass.window.depth == 1) return {box, single_step_tile(box.extents(), threads)};
    Int3 tile = pass.window.tile;
    tile[march] = divide_up(pass.layers.size(), divide_up(pass.layers.size(), tile[march]));
    return {box, tile};
  }

  /// A thread must have enough to do to pay for its barriers.
  [[nodiscard]] int threads_for(const Pass& pass) const {
    return int(std::clamp<std::int64_t>(pass.layout.places() / 8192, 1, device_.threads()));
  }

  /// Runs about `share` of the pass. Gives the share of the dense part that it ran, and the seconds for that.
  std::pair<double, double> run_part(const Pass& pass, double share) {
    const int threads = threads_for(pass), depth = pass.window.depth;
    const Tiling tiling = tiling_of(pass, threads);
    const int tiles = !pass.has_dense_part()
                          ? 0
                          : std::min(tiling.size(), round_up(int(std::ceil(share * tiling.size())), threads));
    const std::size_t ring_bytes = reserve_rings(pass.window);
    const bool bypass_cache = 2 * pass.source.stride * kernels_.directions * kernels_.stored_bytes > cache_;
    const auto dense = kernels_.dense[pass.medium.general ? 1 : 0];
    const auto listed = kernels_.listed[pass.medium.general ? 1 : 0];

    const double start = omp_get_wtime();
    double dense_seconds = 0;
#pragma omp parallel num_threads(threads)
    {
      std::byte* rings = rings_.data() + omp_get_thread_num() * ring_bytes;
      const bool looks_up = pass.meanwhile != nullptr && omp_get_thread_num() == 0;
#pragma omp for schedule(static)
      for (int tile = 0; tile < tiles; ++tile) {
        if (looks_up) (*pass.meanwhile)();
        dense(pass, {tiling[tile], rings, bypass_cache});
      }
#pragma omp master
      dense_seconds = omp_get_wtime() - start;
      for (int stage = pass.first_stage(); pass.list.chunk_count > 0 && stage < depth; ++stage) {
        const Sweep sweep = pass.listed_stage(stage);
        const int chunks = int(std::ceil(share * sweep.list.chunk_count));
#pragma omp for schedule(static)
        for (int chunk = 0; chunk < chunks; ++chunk) {
          if (looks_up && chunk % 256 == 0) (*pass.meanwhile)();
          listed(sweep, sweep.list.chunks[chunk]);
        }
      }
    }
    if (tiles == 0 || tiles == tiling.size()) return {1, dense_seconds};
    std::int64_t cells = 0;
    for (int tile = 0; tile < tiles; ++tile) cells += volume(tiling[tile].extents());
    return {double(cells) / double(tiling.cells()), dense_seconds};
  }

  /// Gives each thread's bytes.
  std::size_t reserve_rings(const Window& window) {
    const std::size_t values = RingShape(kernels_.dimensions, window).values(kernels_.directions);
    const std::size_t bytes =
        round_up<std::size_t>((window.depth - 1) * values * kernels_.stored_bytes, 4096);
    if (rings_.size() < bytes * device_.threads()) {
      rings_ = DeviceArray<std::byte>(device_, bytes * device_.threads());
      device_.zero(rings_.data(), rings_.size());
    }
    return bytes;
  }

  Device& device_;
  const Kernels& kernels_;
  std::int64_t cache_;
  DeviceArray<std::byte> rings_;
};

}  // namespace

std::unique_ptr<Stepper> make_stepper(Device& device, const Kernels& kernels) {
  return std::make_unique<CpuStepper>(device, kernels);
}

}  // namespace ostro::cpu
