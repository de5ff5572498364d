#include "study/batch.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <condition_variable>
#include <mutex>
#include <set>
#include <utility>

#include "run/startup_table.hpp"
#include "study/workers.hpp"

namespace ostro {
namespace {

/// Limits how many runs step at once.
class Turnstile {
 public:
  explicit Turnstile(int places) : free_(places) {}

  void enter() {
    std::unique_lock lock(mutex_);
    freed_.wait(lock, [&] { return free_ > 0; });
    --free_;
  }
  void leave() {
    const std::lock_guard lock(mutex_);
    ++free_;
    freed_.notify_one();
  }

 private:
  std::mutex mutex_;
  std::condition_variable freed_;
  int free_;
};

class BatchRunner {
 public:
  BatchRunner(const Batch& batch, std::span<RunResult> results, const StudyCallbacks& callbacks)
      : batch_(batch),
        results_(results),
        callbacks_(callbacks),
        turnstile_(batch.sharing.jobs),
        shares_done_(batch.runs.size()) {}

  BatchTime run(const std::function<void()>& on_results) {
    const auto watch = [&] {
      // Should a call below throw, the runs under way stop too.
      try {
        if (callbacks_.should_stop()) stopping_ = true;
        if (take_results() && on_results) on_results();
        show_progress();
      } catch (...) {
        stopping_ = true;
        throw;
      }
    };
    const Sharing& sharing = batch_.sharing;
    stopping_ = callbacks_.should_stop();
    work_in_threads(
        batch_.order.size(), sharing.jobs + sharing.spare_jobs, sharing.threads,
        [&](std::size_t task) { run_one(batch_.order[task]); }, watch);
    const BatchTime time{seconds(), updates_};
    take_results();
    return time;
  }

 private:
  [[nodiscard]] double seconds() const {
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
  }

  void run_one(std::size_t run) {
    if (stopping_) return;
    const std::filesystem::path folder = batch_.root / batch_.runs[run].folder;
    bool is_stepping = false, has_stepped = false;
    const auto stop_stepping = [&] {
      if (std::exchange(is_stepping, false)) turnstile_.leave();
    };
    RunCallbacks callbacks;
    callbacks.started = [&] {
      turnstile_.enter();
      is_stepping = true;
    };
    callbacks.progress = [&](const RunProgress& progress) {
      has_stepped = true;
      shares_done_[run] = double(progress.step) / double(progress.steps);
      if (progress.step >= progress.steps) stop_stepping();
    };
    callbacks.should_stop = [&] { return stopping_.load(); };

    RunResult result;
    double updates = 0;
    try {
      Job job = batch_.runs[run].load(batch_.machine);
      job.output.report = job.output.report && batch_.runs[run].may_report;
      batch_.sharing.apply_to(job);
      const Summary summary = run_job(job, folder, batch_.earlier, callbacks);
      if (has_stepped) updates = 1e6 * summary.mlups * summary.seconds;
      result = read_run_result(folder);
    } catch (const std::exception&) {
      result = failed_run();
    }
    stop_stepping();
    shares_done_[run] = 1;
    const std::lock_guard lock(mutex_);
    updates_ += updates;
    ended_.emplace_back(run, std::move(result));
  }

  bool take_results() {
    std::vector<std::pair<std::size_t, RunResult>> ended;
    {
      const std::lock_guard lock(mutex_);
      ended.swap(ended_);
    }
    for (auto& [run, result] : ended) {
      const std::string& label = batch_.runs[run].label;
      if (!result.message.empty()) callbacks_.warning(label + ": " + result.message);
      // Variants repeat each other's warnings with other numbers, and each summary.json has its own.
      for (const std::string& warning : result.warnings) {
        std::string words = warning;
        std::erase_if(words, [](char letter) { return letter < 'A' || letter == 'e'; });
        if (warned_of_.insert(words).second) callbacks_.warning(label + ": " + warning);
      }
      results_[run] = std::move(result);
    }
    ended_count_ += ended.size();
    return !ended.empty();
  }

  void show_progress() const {
    double done = 0, all = 0;
    for (const std::size_t run : batch_.order) {
      done += shares_done_[run] * batch_.sizes[run].updates();
      all += batch_.sizes[run].updates();
    }
    std::string text = fmt::format("{} of {} runs done", ended_count_, batch_.order.size());
    if (done > 0) text += fmt::format(", about {} left", format_duration(seconds() * (all - done) / done));
    callbacks_.progress(all > 0 ? done / all : 0, text);
  }

  const Batch& batch_;
  std::span<RunResult> results_;
  const StudyCallbacks& callbacks_;
  const std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  std::size_t ended_count_ = 0;
  std::set<std::string> warned_of_;

  // Shared with the workers.
  Turnstile turnstile_;
  std::atomic<bool> stopping_ = false;
  std::vector<std::atomic<double>> shares_done_;
  std::mutex mutex_;
  std::vector<std::pair<std::size_t, RunResult>> ended_;
  double updates_ = 0;
};

}  // namespace

Job PlannedRun::load(const MachineChoice& machine) const {
  static std::mutex readers;  // VTK's readers report errors through one global object.
  const std::lock_guard lock(readers);
  Job job = make();
  if (machine.backend) job.flow.execution.backend = *machine.backend;
  if (machine.gpu) job.flow.execution.gpu = machine.gpu;
  if (machine.threads > 0) job.flow.execution.threads = 0;
  return job;
}

BatchTime run_batch(const Batch& batch, std::span<RunResult> results, const StudyCallbacks& callbacks,
                    const std::function<void()>& on_results) {
  return BatchRunner(batch, results, callbacks).run(on_results);
}

RunResult failed_run() {
  RunResult result{.status = "failed", .failure = ExitCode::machine_failure};
  try {
    throw;
  } catch (const Error& error) {
    result.failure = error.code();
    result.message = error.what();
  } catch (const std::bad_alloc&) {
    result.message = "out of memory";
  } catch (const std::exception& error) {
    result.message = error.what();
  }
  return result;
}

}  // namespace ostro
