// The GPU's loops for the moving bodies' kernels. A thread takes a marker, and a warp a tile.
#include "backend/motion/face_tasks.hpp"
#include "backend/transport/gpu_loops.cuh"
#include "built_types.hpp"

namespace ostro {
namespace cuda {

inline constexpr unsigned marker_threads = 64, tile_threads = 128;

/// The threads of a warp mostly have the same body, and then hand in one sum.
OSTRO_DEVICE void hand_in_by_warp(LoadTally& tally) {
  bool is_empty = true;
  unroll<LoadSum::size>([&]<int k>() { is_empty = is_empty && tally.sum.counts[k] == 0; });
  const unsigned holders = __ballot_sync(whole_warp, !is_empty);
  if (holders == 0) return;
  const int shape = __shfl_sync(whole_warp, tally.shape, __ffs(int(holders)) - 1);
  if (tally.shape != shape) tally.hand_in();
  tally.shape = shape;
  for (int distance = warp_size / 2; distance > 0; distance /= 2) {
    unroll<LoadSum::size>(
        [&]<int k>() { tally.sum.counts[k] += __shfl_down_sync(whole_warp, tally.sum.counts[k], distance); });
  }
  if (threadIdx.x % warp_size == 0) tally.hand_in();
}

template <class Task>
__global__ void __launch_bounds__(marker_threads) marker_kernel_of(const __grid_constant__ Task task) {
  const std::uint32_t item = blockIdx.x * marker_threads + threadIdx.x;
  LoadTally tally{task.job.loads};
  if (item < task.job.markers) task(item, tally);
  hand_in_by_warp(tally);
}

template <class Task, int dimensions>
__global__ void __launch_bounds__(tile_threads) tile_kernel_of(const __grid_constant__ Task task) {
  constexpr Int3 size = BodyTiles::extents(dimensions);
  static_assert(size.x * size.y == warp_size);
  const BodyTiles& tiles = task.job.tiles;
  const int lane = threadIdx.x % warp_size;
  const std::uint32_t listed = *tiles.listed, warps = gridDim.x * tile_threads / warp_size;
  LoadTally tally{task.job.loads};
  for (std::uint32_t item = (blockIdx.x * tile_threads + threadIdx.x) / warp_size; item < listed;
       item += warps) {
    const std::uint32_t tile = tiles.list[item];
    const int owner = tiles.owners[tile];
    __syncwarp();
    if (Task::frees_tiles && lane == 0) tiles.owners[tile] = BodyTiles::no_owner;
    const Int3 first = tiles.first_cell(tile, dimensions);
    if (!task.wants_tile(first)) continue;
#pragma unroll 1
    for (int z = 0; z < size.z; ++z) task(first + Int3{lane % size.x, lane / size.x, z}, owner, tally);
  }
  hand_in_by_warp(tally);
}

template <Lattice L, class Precision>
class GpuMotion final : public MotionKernels {
 public:
  explicit GpuMotion(Gpu& gpu) : gpu_(gpu) {}

  void weigh(const MotionJob& job) override {
    const WeighPoint<L::dimensions> task{job};
    for_each(gpu_, task.count(), task);
    if (const MoveCoveredFace<L, Precision> faces{job}; faces.is_needed()) go_through_tiles(faces);
  }
  void predict(const MotionJob& job) override { pull_markers({job, true}); }
  void pull(const MotionJob& job) override { pull_markers({job, false}); }

  void apply(const MotionJob& job) override { go_through_tiles(ApplyToCell<L, Precision>{job}); }

 private:
  // Only the device knows how many tiles are listed, so the launch is for about as many as there are points.
  template <class Task>
  void go_through_tiles(const Task& task) {
    const std::int64_t warps = WeighPoint<L::dimensions>{task.job}.count();
    const auto blocks = unsigned(smaller<std::int64_t>(
        divide_up<std::int64_t>(warps, tile_threads / warp_size), 8 * gpu_.properties().multiProcessorCount));
    gpu_.launch(reinterpret_cast<const void*>(tile_kernel_of<Task, L::dimensions>), {blocks, tile_threads},
                &task);
  }

  void pull_markers(const PullMarker<L, Precision>& task) {
    gpu_.launch(reinterpret_cast<const void*>(marker_kernel_of<PullMarker<L, Precision>>),
                {divide_up(unsigned(task.job.markers), marker_threads), marker_threads}, &task);
  }

  Gpu& gpu_;
};

}  // namespace cuda

std::unique_ptr<MotionKernels> make_gpu_motion_kernels(Device& device, const GhostKind& kind) {
  std::unique_ptr<MotionKernels> made;
  BuiltStorages::for_each([&]<class Storage>() {
    using L = typename Storage::L;
    using Precision = typename Storage::Precision;
    if (is_of_kind<L, Precision>(kind))
      made = std::make_unique<cuda::GpuMotion<L, Precision>>(static_cast<cuda::Gpu&>(device));
  });
  return made;
}

}  // namespace ostro
