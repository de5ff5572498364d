// A thread that writes files while the solver keeps stepping.
#pragma once

#include <condition_variable>
#include <cstdint>
#include <deque>
#include <exception>
#include <functional>
#include <mutex>
#include <thread>

namespace ostro {

/// Runs tasks in order. After one throws, the rest are dropped and every call throws the same.
class BackgroundWriter {
 public:
  BackgroundWriter();
  BackgroundWriter(const BackgroundWriter&) = delete;
  BackgroundWriter& operator=(const BackgroundWriter&) = delete;
  ~BackgroundWriter();

  /// Waits until a task that holds `bytes` of memory may join the queue. A task above the limit waits until
  /// the queue is empty.
  void wait_for_room(std::int64_t bytes);
  void submit(std::int64_t bytes, std::function<void()> task);
  void finish() { wait_for_room(queue_bytes + 1); }
  /// Returns whether all tasks end within a tenth of a second.
  bool is_idle_soon();
  void throw_if_failed();

 private:
  static constexpr std::int64_t queue_bytes = std::int64_t{128} << 20;

  struct Task {
    std::int64_t bytes;
    std::function<void()> run;
  };

  void work();

  std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<Task> tasks_;  ///< The first is being run.
  std::int64_t bytes_ = 0;
  std::exception_ptr failure_;
  bool closing_ = false;
  std::thread thread_;
};

}  // namespace ostro
