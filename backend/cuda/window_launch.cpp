#include "backend/cuda/window_launch.hpp"

#include <algorithm>

#include "backend/cuda/current_gpu.hpp"

namespace ostro::cuda {

int resident_windows(const Gpu& gpu, const WindowKernel& kernel) {
  if (kernel.shared_bytes > gpu.properties().sharedMemPerBlockOptin) return 0;
  const CurrentGpu current(gpu.number());
  for (const void* function : {kernel.function, kernel.buoyant_function}) {
    check(
        cudaFuncSetAttribute(function, cudaFuncAttributeMaxDynamicSharedMemorySize, int(kernel.shared_bytes)),
        "asking for shared memory");
  }
  int blocks = 0;
  check(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, kernel.function, kernel.threads,
                                                      kernel.shared_bytes),
        "asking for a kernel's occupancy");
  return blocks * gpu.properties().multiProcessorCount;
}

std::vector<int> window_lengths(const Gpu& gpu, const GridLayout& layout, int last_axis,
                                const WindowKernel& kernel, int ends) {
  const int resident = resident_windows(gpu, kernel), extent = layout.cells[last_axis];
  if (resident == 0) return {};
  const std::int64_t across = std::int64_t{divide_up(layout.cells.x, kernel.width)} *
                              (last_axis == 2 ? divide_up(layout.cells.y, kernel.height) : 1);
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
    if (choice > 0 && (best.empty() || (choice != best.back() && cost(choice) < 1.5 * cost(best.front())))) {
      best.push_back(choice);
    }
  }
  if (const int longer = best.front() * 3 / 2 + 1; waves(best.front()) == 1 && longer < extent)
    best.push_back(longer);
  return best;
}

WindowSweep window_sweep(const Pass& pass, int last_axis, int values, int stored_bytes) {
  const GridLayout& layout = pass.layout;
  WindowSweep sweep{pass, pass.window.tile[last_axis]};
  for (int axis = 0; axis < 3; ++axis)
    sweep.windows[axis] = divide_up(layout.cells[axis], pass.window.tile[axis]);
  sweep.windows[last_axis] = divide_up(pass.layers.size(), sweep.length);
  sweep.length = divide_up(pass.layers.size(), sweep.windows[last_axis]);
  sweep.first_layer = pass.layers.begin;
  sweep.end_layer = pass.layers.end;
  for (int i = 0; i < values; ++i) {
    sweep.sources[i] = static_cast<std::byte*>(pass.source.data) + i * pass.source.stride * stored_bytes;
    sweep.targets[i] = static_cast<std::byte*>(pass.target.data) + i * pass.target.stride * stored_bytes;
  }
  return sweep;
}

double time_pass(Gpu& gpu, Stepper& stepper, const Pass& pass) {
  const CurrentGpu current(gpu.number());
  const auto once = [&] { stepper.run(pass); };
  const double first = gpu.time(once);  // This may have loaded the kernels.
  const double second = std::min(first, gpu.time(once));
  if (second > 1e-3) return second;
  const int passes = std::clamp(int(1e-3 / second), 2, 24 / pass.window.depth + 2);
  const Graph graph = gpu.record([&] {
    for (int k = 0; k < passes; ++k) stepper.run(pass);
  });
  const auto replay = [&] { gpu.replay(graph); };
  replay();
  return std::min(gpu.time(replay), gpu.time(replay)) / passes;
}

}  // namespace ostro::cuda
