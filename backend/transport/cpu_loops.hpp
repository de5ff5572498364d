// The CPU's loops of loops.hpp.
#pragma once

#include <array>

#include "backend/device.hpp"
#include "backend/transport/loops.hpp"

namespace ostro::cpu {

/// Calls work(begin, end) for each thread's items. A thread must have `least` to pay for its barrier.
template <class Work>
void share_out(const Device& device, std::int64_t count, std::int64_t least, const Work& work) {
  const auto threads = int(smaller<std::int64_t>(divide_up(count, least), device.threads()));
  if (threads == 1) work(std::int64_t{0}, count);
  if (threads <= 1) return;
#pragma omp parallel for num_threads(threads) schedule(static)
  for (int thread = 0; thread < threads; ++thread)
    work(count * thread / threads, count * (thread + 1) / threads);
}

template <class Task>
void for_each(const Device& device, std::int64_t count, const Task& task) {
  share_out(device, count, 1024, [&](std::int64_t begin, std::int64_t end) {
    const Task own = task;
    for (std::int64_t item = begin; item < end; ++item) own(std::uint32_t(item));
  });
}

/// Each slot has Task::sums totals in a row.
template <class Task>
void add_up(const Device& device, std::int64_t count, const Task& task, FixedSum* totals) {
  share_out(device, count, 2048, [&](std::int64_t item, std::int64_t end) {
    while (item < end) {
      const std::uint32_t slot = task.slot(std::uint32_t(item));
      std::array<FixedSum, Task::sums> sums;
      for (; item < end && task.slot(std::uint32_t(item)) == slot; ++item)
        task.add(std::uint32_t(item), sums.data());
      for (int k = 0; k < Task::sums; ++k) {
        FixedSum& total = totals[std::size_t{slot} * Task::sums + k];
        __atomic_fetch_add(&total.high, sums[k].high, __ATOMIC_RELAXED);
        __atomic_fetch_add(&total.low, sums[k].low, __ATOMIC_RELAXED);
      }
    }
  });
}

}  // namespace ostro::cpu
