#include "geometry/parallel_for.hpp"

#include <atomic>
#include <exception>
#include <thread>

namespace ostro {

void parallel_for(int count, const std::function<void(int)>& work,
                  const std::function<void(double)>& report) {
  const std::thread::id caller = std::this_thread::get_id();
  std::atomic<int> done = 0;
  std::atomic<int> first_failure = count;
  std::exception_ptr failure;
  int reported = 0;
#pragma omp parallel for schedule(dynamic) if (count > 1)
  for (int index = 0; index < count; ++index) {
    if (index > first_failure) continue;
    try {
      work(index);
      const int percent = int(100.0 * ++done / count);
      if (report && std::this_thread::get_id() == caller && percent > reported) {
        reported = percent;
        report(percent / 100.0);
      }
    } catch (...) {
#pragma omp critical(ostro_parallel_for)
      if (index < first_failure) {
        first_failure = index;
        failure = std::current_exception();
      }
    }
  }
  if (failure) std::rethrow_exception(failure);
}

}  // namespace ostro
