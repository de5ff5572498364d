// Many runs, some of them at the same time: each is a thread with a simulation of its own.
#pragma once

#include <filesystem>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "run/run.hpp"
#include "study/run_result.hpp"
#include "study/sharing.hpp"

namespace ostro {

struct PlannedRun {
  std::string label;          ///< It names the run in messages.
  std::string folder;         ///< It is relative to the study's folder.
  std::function<Job()> make;  ///< A job may hold large meshes, so it is made only when it is needed.
  bool may_report = true;     ///< Whether it gets a report of its own, if its case asks for one.

  /// Makes the job, and applies the user's choice of machine. Any thread may call it.
  [[nodiscard]] Job load(const MachineChoice& machine) const;
};

/// All are called on the thread that started the study.
struct StudyCallbacks {
  std::function<void(const std::string&)> note = [](const std::string&) {};
  std::function<void(const std::string&)> warning = [](const std::string&) {};
  /// The checks are done, and the first file is about to be written.
  std::function<void()> started = [] {};
  std::function<void(double, std::string_view)> progress = [](double, std::string_view) {};
  std::function<bool()> should_stop = [] { return false; };
};

struct Batch {
  std::filesystem::path root;
  std::span<const PlannedRun> runs;
  std::span<const RunSize> sizes;  ///< There is one for each run.
  std::vector<std::size_t> order;  ///< The runs to do.
  MachineChoice machine;
  Sharing sharing;
  EarlierRun earlier = EarlierRun::refuse;
};

struct BatchTime {
  double seconds = 0;  ///< The time from the first set-up to the last file.
  double updates = 0;  ///< The updates of fluid cells by all runs.

  [[nodiscard]] double mlups() const { return seconds > 0 ? 1e-6 * updates / seconds : 0; }
};

/// Fills in `results`, which has an entry for each run, and calls `on_results` after it has. A run that
/// diverges or fails is a result. On a stop, those under way write their checkpoints and no more start.
BatchTime run_batch(const Batch& batch, std::span<RunResult> results, const StudyCallbacks& callbacks,
                    const std::function<void()>& on_results = {});

/// Turns the exception that is being handled into a failed result.
RunResult failed_run();

}  // namespace ostro
