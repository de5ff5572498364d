// The kernels of free bodies on a GPU. A warp searches a sector for contacts, and one block finds all new
// velocities. With few sectors that block does the search too, which saves a launch.
#include "backend/dynamics/contact_solver.hpp"
#include "backend/dynamics/dynamics_kernels.hpp"
#include "backend/transport/gpu_loops.cuh"

namespace ostro {
namespace cuda {
namespace {

constexpr int gang_threads = 256, crews_in_block = gang_threads / warp_size;

struct WarpCrew {
  int lane;

  __device__ bool leads() const { return lane == 0; }

  template <class Key>
  __device__ unsigned long long least(int count, const Key& key) const {
    unsigned long long best = dynamics::no_key;
    for (int item = lane; item < count; item += warp_size) best = smaller(best, key(item));
    for (int distance = warp_size / 2; distance > 0; distance /= 2)
      best = smaller(best, __shfl_xor_sync(whole_warp, best, distance));
    return best;
  }

  template <class Test>
  __device__ int next(int first, int count, const Test& test) const {
    for (; first < count; first += warp_size) {
      const unsigned passed = __ballot_sync(whole_warp, first + lane < count && test(first + lane));
      if (passed != 0) return first + __ffs(int(passed)) - 1;
    }
    return count;
  }
};

struct BlockGang {
  template <class Work>
  __device__ void for_each(int count, const Work& work) const {
    for (int item = int(threadIdx.x); item < count; item += gang_threads) work(item);
    __syncthreads();
  }

  template <class Work>
  __device__ bool any(int count, const Work& work) const {
    bool found = false;
    for (int item = int(threadIdx.x); item < count; item += gang_threads) found |= work(item);
    return __syncthreads_or(found) != 0;
  }

  __device__ unsigned long long add(unsigned long long& word, unsigned long long term) const {
    return atomicAdd(&word, term);
  }
};

struct FreeBodyJob {
  dynamics::FreeStep step;
  bool searches, accelerates;  ///< A launch that accelerates has one block.
};

__global__ void __launch_bounds__(gang_threads) free_body_kernel(const __grid_constant__ FreeBodyJob job) {
  const int sector = int(blockIdx.x * crews_in_block + threadIdx.x / warp_size);
  if (job.searches && sector < job.step.sector_count)
    dynamics::search_sector(WarpCrew{int(threadIdx.x % warp_size)}, job.step, sector);
  if (job.accelerates) dynamics::accelerate_bodies(BlockGang{}, job.step);
}

class GpuDynamics final : public DynamicsKernels {
 public:
  explicit GpuDynamics(Device& device) : gpu_(static_cast<Gpu&>(device)) {}

  void move(const dynamics::FreeStep& step) override {
    cuda::for_each(gpu_, step.body_count, dynamics::MoveFreeBody{step});
  }

  void accelerate(const dynamics::FreeStep& step) override {
    const int blocks = divide_up(step.sector_count, crews_in_block);
    if (blocks > 1) launch(blocks, {step, true, false});
    launch(1, {step, blocks == 1, true});
  }

  void settle(const dynamics::FreeStep& step) override {
    cuda::for_each(gpu_, step.body_count, dynamics::SettleFreeBody{step});
  }

 private:
  void launch(int blocks, const FreeBodyJob& job) {
    gpu_.launch(reinterpret_cast<const void*>(free_body_kernel), {unsigned(blocks), gang_threads}, &job);
  }

  Gpu& gpu_;
};

}  // namespace
}  // namespace cuda

std::unique_ptr<DynamicsKernels> make_gpu_dynamics_kernels(Device& device) {
  return std::make_unique<cuda::GpuDynamics>(device);
}

}  // namespace ostro
