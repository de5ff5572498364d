// Launches a step of stored moments. The shell's stages run beside the tiles on a second stream, until they
// write to the grid.
#include <algorithm>

#include "backend/cuda/current_gpu.hpp"
#include "backend/cuda/moment_kernels.hpp"
#include "backend/cuda/window_launch.hpp"

namespace ostro::cuda {
namespace {

bool has_sponge_along(const Sweep& sweep, int axis) {
  const CellBox& clear = sweep.medium.clear;
  return sweep.medium.has_sponge() && (clear.begin[axis] > 0 || clear.end[axis] < sweep.layout.cells[axis]);
}

class MomentStepper final : public Stepper {
 public:
  MomentStepper(Gpu& gpu, MomentKernels kernels)
      : gpu_(gpu), last_axis_(kernels.dimensions - 1), kernels_(std::move(kernels)) {
    for (const WindowKernel& kernel : kernels_.dense[1]) (void)resident_windows(gpu_, kernel);
  }
  ~MomentStepper() override {
    const CurrentGpu current(gpu_.number());
    shell_stream_.reset();
  }

  [[nodiscard]] std::vector<int> promising_depths() const override { return {}; }
  [[nodiscard]] int cells_stored_together(const GridLayout& /*layout*/) const override { return 1; }

  [[nodiscard]] std::vector<Window> windows(const GridLayout& layout, bool /*general*/,
                                            int depth) const override {
    std::vector<Window> found;
    for (int number = 0; depth == 1 && number < int(kernels_.dense[0].size()); ++number) {
      const WindowKernel& kernel = kernels_.dense[0][number];
      for (const int length : window_lengths(gpu_, layout, last_axis_, kernel, 2)) {
        Int3 tile{kernel.width, kernel.height, 1};
        tile[last_axis_] = length;
        // The last bit of the kernel's number asks for prefetches.
        for (const int prefetches : {0, 1}) found.push_back({1, tile, 2 * number + prefetches});
      }
    }
    return found;
  }

  void run(const Pass& pass) override {
    const bool has_shell = pass.moment_shell->layout.shell_cells > 0;
    if (has_shell) {
      gpu_.order(gpu_.stream(), shell_stream_.get());
      for (int stage = 0; stage < int(ShellStage::update); ++stage)
        launch_stage(pass, ShellStage(stage), shell_stream_.get());
    }
    const WindowKernel& kernel = kernels_.dense[pass.medium.is_vreman ? 1 : 0][pass.window.kernel / 2];
    const DeviceArray<MarchedTile>& tiles = pass.moment_shell->covers->of_shape(pass.window.tile);
    const MomentSweep sweep{pass,
                            tiles.data(),
                            pass.layers.begin,
                            pass.layers.end,
                            float(pass.medium.smagorinsky * pass.medium.smagorinsky),
                            float(pass.medium.spared_omega),
                            pass.medium.zone.is_everywhere() || pass.medium.buoyancy.exists() ||
                                has_sponge_along(pass, last_axis_),
                            pass.moment_shell->mixing,
                            pass.window.kernel % 2 * 2};
    gpu_.launch(kernel.function, {unsigned(tiles.size()), unsigned(kernel.threads), kernel.shared_bytes},
                &sweep);
    if (has_shell) gpu_.order(shell_stream_.get(), gpu_.stream());
    for (int stage = int(ShellStage::update); stage < shell_stages; ++stage)
      launch_stage(pass, ShellStage(stage), gpu_.stream());
  }

  double time(const Pass& pass) override { return time_pass(gpu_, *this, pass); }

 private:
  void launch_stage(const Pass& pass, ShellStage stage, cudaStream_t stream) {
    const ShellJob job(pass, stage);
    gpu_.launch(kernels_.shell[int(stage)], {unsigned(divide_up(job.count, shell_threads)), shell_threads},
                &job, stream);
  }

  Gpu& gpu_;
  int last_axis_;
  MomentKernels kernels_;
  Stream shell_stream_ = make_stream(true);
};

}  // namespace

std::unique_ptr<Stepper> make_stepper(Device& device, MomentKernels kernels) {
  auto& gpu = static_cast<Gpu&>(device);
  const CurrentGpu current(gpu.number());
  return std::make_unique<MomentStepper>(gpu, std::move(kernels));
}

}  // namespace ostro::cuda
