// Threads that each take the next of a list of tasks.
#pragma once

#include <cstddef>
#include <functional>

namespace ostro {

/// Returns the threads that OpenMP would use.
int available_cores();

/// Calls `work` for 0 to count - 1, starting them in order on up to `workers` threads, each of which may use
/// `cores_each` OpenMP threads. Meanwhile the caller's thread calls `watch` ten times a second. If either
/// throws, no more tasks start, and the first exception is rethrown once the others have ended.
void work_in_threads(std::size_t count, int workers, int cores_each,
                     const std::function<void(std::size_t)>& work, const std::function<void()>& watch = {});

}  // namespace ostro
