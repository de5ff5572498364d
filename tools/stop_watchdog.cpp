#include "tools/stop_watchdog.hpp"

#include <unistd.h>

#include <chrono>
#include <condition_variable>
#include <cstdio>
#include <mutex>

#include "run/run.hpp"
#include "tools/stop_signals.hpp"

namespace ostro {
namespace {

void watch_for_stops(const std::stop_token& ended) {
  using namespace std::chrono_literals;
  std::mutex mutex;
  std::condition_variable_any sleeper;
  std::unique_lock lock(mutex);
  auto deadline = std::chrono::steady_clock::now() + 3s;
  while (!sleeper.wait_for(lock, ended, 100ms, [&] { return ended.stop_requested(); })) {
    const auto now = std::chrono::steady_clock::now();
    if (signals::noted_stop() == 0 || UnsavedWork::exists()) deadline = now + 3s;
    if (now < deadline) continue;
    std::fputs("\nwarning: stopped by a signal, with nothing left to save. Go on with --resume\n", stderr);
    ::_exit(128 + signals::noted_stop());
  }
}

}  // namespace

StopWatchdog::StopWatchdog() : thread_(watch_for_stops) {}

}  // namespace ostro
