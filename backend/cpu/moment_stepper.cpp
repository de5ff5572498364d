// Shares a step of stored moments out among threads: the tiles first, then the shell's stages over them.
#include <omp.h>

#include <algorithm>

#include "backend/cpu/moment_kernels.hpp"

namespace ostro::cpu {
namespace {

/// The smallest box of whole alignment units round those of the cells that are not reserved.
CellBox unreserved_part(const Sweep& sweep, const CellBox& cells) {
  if (sweep.reserved == nullptr) return cells;
  CellBox part{cells.end, cells.begin};
  for (int z = cells.begin.z; z < cells.end.z; ++z) {
    for (int y = cells.begin.y; y < cells.end.y; ++y) {
      const std::uint32_t* words = sweep.reserved + sweep.layout.word_of({0, y, z});
      for (int x = cells.begin.x; x < cells.end.x; x += row_alignment) {
        const std::uint32_t unit = (1U << std::min(row_alignment, sweep.layout.cells.x - x)) - 1;
        if ((~words[x / 32] >> x % 32 & unit) == 0) continue;
        part.begin = {std::min(part.begin.x, x), std::min(part.begin.y, y), std::min(part.begin.z, z)};
        part.end = {std::max(part.end.x, x + row_alignment), std::max(part.end.y, y + 1), z + 1};
      }
    }
  }
  return part;
}

class MomentStepper final : public Stepper {
 public:
  MomentStepper(Device& device, const MomentKernels& kernels)
      : device_(device), kernels_(kernels), scratch_(device, kernels.scratch_bytes * device.threads()) {}

  [[nodiscard]] std::vector<int> promising_depths() const override { return {}; }
  [[nodiscard]] std::vector<Window> windows(const GridLayout& /*layout*/, bool /*general*/,
                                            int depth) const override {
    return std::vector<Window>(depth == 1 ? 1 : 0);
  }
  [[nodiscard]] int cells_stored_together(const GridLayout& /*layout*/) const override { return 1; }

  void run(const Pass& pass) override {
    // A thread must have enough to do to pay for its barriers.
    const int threads = int(std::clamp<std::int64_t>(pass.layout.places() / 8192, 1, device_.threads()));
    const std::vector<CellBox> tiles = tiles_of(pass, threads);
    const auto dense = kernels_.dense[pass.medium.is_vreman ? 1 : 0];
#pragma omp parallel num_threads(threads)
    {
      std::byte* scratch = scratch_.data() + omp_get_thread_num() * kernels_.scratch_bytes;
      const bool looks_up = pass.meanwhile != nullptr && omp_get_thread_num() == 0;
#pragma omp for schedule(dynamic)
      for (const CellBox& tile : tiles) {
        if (looks_up) (*pass.meanwhile)();
        if (const CellBox part = unreserved_part(pass, tile); part.begin.x < part.end.x)
          dense(pass, part, scratch);
      }
      for (int stage = 0; stage < shell_stages; ++stage) {
        const ShellJob job(pass, ShellStage(stage));
        if (job.count == 0) continue;
        constexpr int items_a_call = 32 * PairedValues::lanes;
        const int end = job.first + job.count;
#pragma omp for schedule(dynamic)
        for (int first = job.first; first < end; first += items_a_call)
          kernels_.shell[stage](job, first, std::min(first + items_a_call, end));
      }
    }
  }

  double time(const Pass& pass) override {
    const double start = omp_get_wtime();
    run(pass);
    return omp_get_wtime() - start;
  }

 private:
  /// Tiles of equal size, as many as a multiple of the threads where the layers allow.
  [[nodiscard]] std::vector<CellBox> tiles_of(const Pass& pass, int threads) const {
    const int last = kernels_.dimensions - 1;
    Int3 size{divide_up(pass.layout.cells.x, row_alignment), pass.layout.cells.y, 1}, first;
    size[last] = pass.layers.size();
    first[last] = pass.layers.begin;
    Int3 counts{divide_up(size.x, moment_tile_width / row_alignment), divide_up(size.y, moment_tile_rows), 1};
    counts[last] = divide_up(size[last], 64);
    while (volume(counts) % threads != 0 && volume(counts) < std::int64_t{8} * threads &&
           4 * counts[last] < size[last])
      ++counts[last];
    const auto corner = [&](Int3 tile) {
      for (int axis = 0; axis < 3; ++axis)
        tile[axis] = int(std::int64_t{size[axis]} * tile[axis] / counts[axis]);
      return first + Int3{tile.x * row_alignment, tile.y, tile.z};
    };
    std::vector<CellBox> tiles;
    for_each_cell({{}, counts}, [&](Int3 tile) {
      tiles.push_back({corner(tile), corner(tile + Int3{1, 1, 1})});
    });
    return tiles;
  }

  Device& device_;
  const MomentKernels& kernels_;
  DeviceArray<std::byte> scratch_;
};

}  // namespace

std::unique_ptr<Stepper> make_stepper(Device& device, const MomentKernels& kernels) {
  return std::make_unique<MomentStepper>(device, kernels);
}

}  // namespace ostro::cpu
