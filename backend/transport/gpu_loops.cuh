// The GPU's loops of loops.hpp.
#pragma once

#include "backend/cuda/runtime.hpp"
#include "backend/cuda/warp.cuh"
#include "backend/transport/loops.hpp"

namespace ostro::cuda {

inline constexpr unsigned loop_threads = 128;

template <class Task>
struct LoopJob {
  Task task;
  std::uint32_t count;
  std::uint32_t rounds;  ///< A thread of a sum takes so many items.
  FixedSum* totals;
};

template <class Task>
__global__ void __launch_bounds__(loop_threads) item_kernel(const __grid_constant__ LoopJob<Task> job) {
  const std::uint32_t item = blockIdx.x * loop_threads + threadIdx.x;
  if (item < job.count) job.task(item);
}

/// Neighbouring items mostly share a slot, so a thread adds up several, and a warp its threads.
template <class Task>
__global__ void __launch_bounds__(loop_threads) sum_kernel(const __grid_constant__ LoopJob<Task> job) {
  FixedSum sums[Task::sums];
  const std::uint32_t first = blockIdx.x * loop_threads * job.rounds + threadIdx.x;
  std::uint32_t slot = job.task.slot(smaller(first, job.count - 1));
  const auto hand_in = [&] {
    unroll<Task::sums>([&]<int k>() {
      FixedSum& total = job.totals[std::size_t{slot} * Task::sums + k];
      if (sums[k].high != 0) atomicAdd(&total.high, sums[k].high);
      if (sums[k].low != 0) atomicAdd(&total.low, sums[k].low);
      sums[k] = {};
    });
  };
  for (std::uint32_t round = 0, item = first; round < job.rounds && item < job.count;
       ++round, item += loop_threads) {
    if (const std::uint32_t next = job.task.slot(item); next != slot) {
      hand_in();
      slot = next;
    }
    job.task.add(item, sums);
  }
  if (__all_sync(whole_warp, slot == __shfl_sync(whole_warp, slot, 0))) {
    for (int distance = warp_size / 2; distance > 0; distance /= 2) {
      unroll<Task::sums>([&]<int k>() {
        sums[k].high += __shfl_down_sync(whole_warp, sums[k].high, distance);
        sums[k].low += __shfl_down_sync(whole_warp, sums[k].low, distance);
      });
    }
    if (threadIdx.x % warp_size != 0) return;
  }
  hand_in();
}

template <class Task>
void for_each(Device& device, std::int64_t count, const Task& task) {
  if (count == 0) return;
  const LoopJob<Task> job{task, std::uint32_t(count), 1, nullptr};
  static_cast<Gpu&>(device).launch(reinterpret_cast<const void*>(item_kernel<Task>),
                                   {divide_up(job.count, loop_threads), loop_threads}, &job);
}

template <class Task>
void add_up(Device& device, std::int64_t count, const Task& task, FixedSum* totals) {
  if (count == 0) return;
  const LoopJob<Task> job{task, std::uint32_t(count), std::uint32_t(divide_up<std::int64_t>(count, 1 << 18)),
                          totals};
  static_cast<Gpu&>(device).launch(reinterpret_cast<const void*>(sum_kernel<Task>),
                                   {divide_up(job.count, loop_threads * job.rounds), loop_threads}, &job);
}

}  // namespace ostro::cuda
