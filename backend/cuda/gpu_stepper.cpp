// Launches a pass. Windows and the shell's stages write different cells, so they run side by side on two
// streams.
#include <algorithm>
#include <cmath>

#include "backend/cuda/current_gpu.hpp"
#include "backend/cuda/window_launch.hpp"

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
      for (const int length : window_lengths(gpu_, layout, march_axis_, kernel, 2 * (depth - 1))) {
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
    const WindowSweep sweep = window_sweep(pass, march_axis_, kernels_.directions, kernels_.stored_bytes);
    gpu_.launch(pass.medium.buoyancy.exists() ? kernel.buoyant_function : kernel.function,
                {unsigned(volume(sweep.windows)), unsigned(kernel.threads), kernel.shared_bytes}, &sweep);
    if (has_shell) gpu_.order(shell_stream_.get(), gpu_.stream());
  }

  double time(const Pass& pass) override { return time_pass(gpu_, *this, pass); }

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
