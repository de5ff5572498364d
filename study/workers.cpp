#include "study/workers.hpp"

#include <omp.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <future>
#include <vector>

#include "backend/host/cores.hpp"

namespace ostro {

int available_cores() { return host::default_threads(); }

void work_in_threads(std::size_t count, int workers, int cores_each,
                     const std::function<void(std::size_t)>& work, const std::function<void()>& watch) {
  std::atomic<std::size_t> next = 0;
  const auto take_tasks = [&] {
    omp_set_num_threads(cores_each);
    try {
      for (std::size_t task = next++; task < count; task = next++) work(task);
    } catch (...) {
      next = count;
      throw;
    }
  };
  std::vector<std::future<void>> threads;  // Each waits for its thread as it is destroyed.
  try {
    while (threads.size() < std::min<std::size_t>(count, workers))
      threads.push_back(std::async(std::launch::async, take_tasks));
    for (std::future<void>& thread : threads) {
      while (thread.wait_for(std::chrono::milliseconds(100)) != std::future_status::ready) {
        if (watch) watch();
      }
      thread.get();
    }
  } catch (...) {
    next = count;
    throw;
  }
}

}  // namespace ostro
