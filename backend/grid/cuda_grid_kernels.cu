// Stencils on a GPU: each block of threads takes tiles in turn, through shared memory.
#include "backend/cuda/current_gpu.hpp"
#include "backend/cuda/field_loops.cuh"
#include "backend/grid/grid_kernels.hpp"

namespace ostro::cuda {

static_assert(StencilTiles::threads == field_threads);

template <class Task, class Sums = void>
struct StencilJob {
  StencilTiles tiles;
  Task task;
  Sums* partial_sums = nullptr;  ///< One for each block.

  template <class... Extra>
  OSTRO_DEVICE void visit_own_tiles(Extra&... extra) const {
    extern __shared__ double tile_memory[];
    for (int tile = blockIdx.x; tile < volume(tiles.counts); tile += gridDim.x) {
      const Patch held = tiles.load(tile, threadIdx.x, tile_memory);
      __syncthreads();
      tiles.apply(tile, threadIdx.x, held, task, extra...);
      __syncthreads();
    }
  }
};

template <class Task>
__global__ void __launch_bounds__(field_threads)
    stencil_kernel(const __grid_constant__ StencilJob<Task> job) {
  job.visit_own_tiles();
}

template <class Task, class Sums>
__global__ void __launch_bounds__(field_threads)
    stencil_sum_kernel(const __grid_constant__ StencilJob<Task, Sums> job) {
  Sums sums;
  job.visit_own_tiles(sums);
  store_sum_over_block(sums, job.partial_sums);
}

class StencilLoops : public FieldLoops {
 public:
  using FieldLoops::FieldLoops;

  template <class Task>
  void apply(const Stencil& stencil, const Task& task) const {
    const StencilJob<Task> job{StencilTiles(stencil), task};
    launch(reinterpret_cast<const void*>(stencil_kernel<Task>), job.tiles, &job);
  }

  template <class Sums, class Task>
  [[nodiscard]] Sums apply_and_reduce(const Stencil& stencil, const Task& task) const {
    const StencilJob<Task, Sums> job{StencilTiles(stencil), task, partial_sums<Sums>()};
    return total<Sums>(
        launch(reinterpret_cast<const void*>(stencil_sum_kernel<Task, Sums>), job.tiles, &job));
  }

 private:
  /// Returns the number of blocks.
  unsigned launch(const void* kernel, const StencilTiles& tiles, const void* job) const {
    const CurrentGpu current(gpu_.number());
    check(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize,
                               int(StencilTiles::most_bytes)),
          "asking for shared memory");
    const auto blocks = unsigned(smaller<std::int64_t>(volume(tiles.counts), most_blocks_));
    gpu_.launch(kernel, {blocks, field_threads, tiles.bytes()}, job);
    return blocks;
  }
};

std::unique_ptr<GridKernels> make_grid_kernels(Device& device) {
  return std::make_unique<GridLauncher<StencilLoops>>(StencilLoops(static_cast<Gpu&>(device)));
}

}  // namespace ostro::cuda
