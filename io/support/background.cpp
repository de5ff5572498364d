#include "io/support/background.hpp"

#include <chrono>
#include <utility>

namespace ostro {

BackgroundWriter::BackgroundWriter() : thread_([this] { work(); }) {}

BackgroundWriter::~BackgroundWriter() {
  {
    const std::lock_guard lock(mutex_);
    closing_ = true;
  }
  changed_.notify_all();
  thread_.join();
}

void BackgroundWriter::wait_for_room(std::int64_t bytes) {
  // Few tasks wait, however small, so that a signal is answered soon.
  constexpr std::size_t most_tasks = 8;
  std::unique_lock lock(mutex_);
  changed_.wait(
      lock, [&] { return tasks_.empty() || (bytes_ + bytes <= queue_bytes && tasks_.size() < most_tasks); });
  if (failure_) std::rethrow_exception(failure_);
}

void BackgroundWriter::submit(std::int64_t bytes, std::function<void()> task) {
  const std::lock_guard lock(mutex_);
  if (failure_) std::rethrow_exception(failure_);
  tasks_.push_back({bytes, std::move(task)});
  bytes_ += bytes;
  changed_.notify_all();
}

bool BackgroundWriter::is_idle_soon() {
  std::unique_lock lock(mutex_);
  return changed_.wait_for(lock, std::chrono::milliseconds(100), [&] { return tasks_.empty(); });
}

void BackgroundWriter::throw_if_failed() {
  const std::lock_guard lock(mutex_);
  if (failure_) std::rethrow_exception(failure_);
}

void BackgroundWriter::work() {
  std::unique_lock lock(mutex_);
  while (true) {
    changed_.wait(lock, [&] { return closing_ || !tasks_.empty(); });
    if (tasks_.empty()) return;
    std::function<void()> run = std::move(tasks_.front().run);
    lock.unlock();
    std::exception_ptr failure;
    try {
      run();
    } catch (...) {
      failure = std::current_exception();
    }
    run = nullptr;
    lock.lock();
    bytes_ -= tasks_.front().bytes;
    tasks_.pop_front();
    if (failure) {
      failure_ = failure;
      tasks_.clear();
    }
    changed_.notify_all();
  }
}

}  // namespace ostro
