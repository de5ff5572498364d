// Launches a pass. Windows and the shell's stages write different cells, so they run side by side on two
// streams.
#include <algorithm>
#include <cmath>

#include "backend/cuda/current_gpu.hpp"
#include "backend/cuda/kernels.hpp"
#include "backend/cuda/runtime.hpp"

namespace ostro::cuda {
namespace {

class GpuStepper final : public Stepper {
 public:
  GpuStepper(Gpu& gpu, Kernels kernels)
      : gpu_(gpu), march_axis_(kernels.dimensions - 1), kernels_(std::move(kernels)) {}

  ~GpuStepper() override {
    const CurrentGpu current(gpu_.number());
    shell_stream_.reset();
  }

  [[nodiscard]] std::vector<int> promising_depths() const override {
    return march_axis_ == 1 ? std::vector{2, 4, 6, 8} : std::vector{2, 3};
  }

  [[nodiscard]] std::vector<Window> windows(const GridLayout& layout, bool general,
                                            int depth) const override {
    std::vector<Window> found;
    if (layout.cells.x < narrowest_windowed_grid) return found;
    const std::vector<WindowKernel>& kernels = scheme(general).windows;
    for (int number = 0; number < int(kernels.size()); ++number) {
      const WindowKernel& kernel = kernels[number];
      if (kernel.depth != depth) continue;
      for (const int length : lengths(layout, kernel)) {
        Int3 tile{kernel.width, kernel.height, 1};
        tile[march_axis_] = length;
        found.push_back({depth, tile, number});
      }
    }
    return found;
  }

  /// A sector of 32 bytes, unless the grid stays in the cache.
  [[nodiscard]] int cells_stored_together(const GridLayout& layout) const override {
    const bool cached =
        layout.places() * kernels_.directions * kernels_.stored_bytes < gpu_.properties().l2CacheSize;
    return cached ? 1 : 32 / kernels_.stored_bytes;
  }

  void run(const Pass& pass) override {
    const SchemeKernels& kernels = scheme(pass.medium.general);
    if (pass.window.depth == 1) return run_one_step(pass, kernels);

    const bool has_shell = pass.list.chunk_count > 0;
    if (has_shell) gpu_.order(gpu_.stream(), shell_stream_.get());
    for (int stage = pass.first_stage(); has_shell && stage < pass.window.depth; ++stage) {
      const Sweep sweep = pass.listed_stage(stage);
      gpu_.launch(kernels.listed,
                  {unsigned(sweep.list.chunk_count), chunk_size, 0, stage > pass.first_stage()}, &sweep,
                  shell_stream_.get());
    }
    const WindowKernel& kernel = kernels.windows[pass.window.kernel];
    const WindowSweep sweep = window_sweep(pass);
    gpu_.launch(kernel.function,
                {unsigned(volume(sweep.windows)), unsigned(kernel.threads), kernel.shared_bytes}, &sweep);
    if (has_shell) gpu_.order(shell_stream_.get(), gpu_.stream());
  }

  /// Short passes are timed as a graph, since that is how they will run.
  double time(const Pass& pass) override {
    const CurrentGpu current(gpu_.number());
    const auto once = [&] { run(pass); };
    const double first = gpu_.time(once);  // This may have loaded the kernels.
    const double second = std::min(first, gpu_.time(once));
    if (second > 1e-3) return second;
    const int passes = std::clamp(int(1e-3 / second), 2, 24 / pass.window.depth + 2);
    const Graph graph = gpu_.record([&] {
      for (int k = 0; k < passes; ++k) run(pass);
    });
    const auto replay = [&] { gpu_.replay(graph); };
    replay();
    return std::min(gpu_.time(replay), gpu_.time(replay)) / passes;
  }

 private:
  [[nodiscard]] const SchemeKernels& scheme(bool general) const {
    return general ? kernels_.general : kernels_.plain;
  }

  void run_one_step(const Pass& pass, const SchemeKernels& kernels) {
    const Sweep sweep = pass.listed_stage(0);
    const auto chunks = unsigned(sweep.list.chunk_count);
    if (!pass.has_dense_part()) return gpu_.launch(kernels.listed, {chunks, chunk_size, 0, true}, &sweep);
    const unsigned layer_rows = march_axis_ == 2 ? pass.layout.cells.y : 1;
    const unsigned layer_threads = layer_rows * (pass.layout.pitch() / kernels.cells_per_thread);
    const unsigned dense = divide_up<unsigned>(pass.layers.size() * layer_threads, chunk_size);
    // A long list is spread among the dense blocks, which hide its latency and share its cache lines.
    const bool is_long = int(chunks) > 8 * gpu_.properties().multiProcessorCount;
    const unsigned spread_over = std::max(1U, chunks + (is_long ? dense - dense / 256 : 0));
    const StepSweep step{sweep, divide_up<std::uint64_t>(std::uint64_t{chunks} << 32, spread_over),
                         pass.layers.begin * layer_threads, pass.layers.end * layer_rows};
    gpu_.launch(kernels.single_step, {chunks + dense, chunk_size, 0, true}, &step);
  }

  [[nodiscard]] WindowSweep window_sweep(const Pass& pass) const {
    const GridLayout& layout = pass.layout;
    WindowSweep sweep{pass, pass.window.tile[march_axis_]};
    for (int axis = 0; axis < 3; ++axis)
      sweep.windows[axis] = divide_up(layout.cells[axis], pass.window.tile[axis]);
    sweep.windows[march_axis_] = divide_up(pass.layers.size(), sweep.length);
    sweep.length = divide_up(pass.layers.size(), sweep.windows[march_axis_]);
    sweep.first_layer = pass.layers.begin;
    sweep.end_layer = pass.layers.end;
    for (int i = 0; i < kernels_.directions; ++i) {
      sweep.sources[i] =
          static_cast<std::byte*>(pass.source.data) + i * pass.source.stride * kernels_.stored_bytes;
      sweep.targets[i] =
          static_cast<std::byte*>(pass.target.data) + i * pass.target.stride * kernels_.stored_bytes;
    }
    return sweep;
  }

  /// The windows that the whole GPU holds at once. None if the kernel needs more shared memory than it has.
  [[nodiscard]] int resident_windows(const WindowKernel& kernel) const {
    if (kernel.shared_bytes > gpu_.properties().sharedMemPerBlockOptin) return 0;
    const CurrentGpu current(gpu_.number());
    check(cudaFuncSetAttribute(kernel.function, cudaFuncAttributeMaxDynamicSharedMemorySize,
                               int(kernel.shared_bytes)),
          "asking for shared memory");
    int blocks = 0;
    check(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, kernel.function, kernel.threads,
                                                        kernel.shared_bytes),
          "asking for a kernel's occupancy");
    return blocks * gpu_.properties().multiProcessorCount;
  }

  /// Long windows waste less on their two ends, and short ones leave less of the GPU idle in the last wave.
  /// Gives the best length by that count with few waves, some and many; and for a small grid, one that leaves
  /// room for the shell.
  [[nodiscard]] std::vector<int> lengths(const GridLayout& layout, const WindowKernel& kernel) const {
    const int resident = resident_windows(kernel), extent = layout.cells[march_axis_],
              ends = 2 * (kernel.depth - 1);
    if (resident == 0) return {};
    const std::int64_t across = std::int64_t{divide_up(layout.cells.x, kernel.width)} *
                                (march_axis_ == 2 ? divide_up(layout.cells.y, kernel.height) : 1);
    const auto waves = [&](int length) {
      return divide_up<std::int64_t>(across * divide_up(extent, length), resident);
    };
    const auto cost = [&](int length) { return double(waves(length)) * (length + ends); };
    std::vector<int> best;
    for (const int least_waves : {1, 2, 6, 14, 28}) {
      int choice = 0;
      for (int length = std::min(extent, 256); length >= 1; --length) {
        if (waves(length) >= least_waves && (choice == 0 || cost(length) < cost(choice))) choice = length;
      }
      if (choice > 0 &&
          (best.empty() || (choice != best.back() && cost(choice) < 1.5 * cost(best.front())))) {
        best.push_back(choice);
      }
    }
    if (const int longer = best.front() * 3 / 2 + 1; waves(best.front()) == 1 && longer < extent)
      best.push_back(longer);
    return best;
  }

  Gpu& gpu_;
  int march_axis_;
  Kernels kernels_;
  Stream shell_stream_ = make_stream(true);
};

}  // namespace

std::unique_ptr<Stepper> make_stepper(Device& device, Kernels kernels) {
  auto& gpu = static_cast<Gpu&>(device);
  const CurrentGpu current(gpu.number());
  return std::make_unique<GpuStepper>(gpu, std::move(kernels));
}

}  // namespace ostro::cuda
