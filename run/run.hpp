// A whole run: from a job to a filled output folder. It prints nothing and handles no signals.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>

#include "core/progress.hpp"
#include "io/job.hpp"
#include "run/results/summary.hpp"

namespace ostro {

/// What to do about an earlier run in the output folder.
enum class EarlierRun {
  refuse,
  resume,
  overwrite,
  retry  ///< Replaces a run that has just diverged, and keeps for now what earlier runs had computed.
};

struct RunProgress {
  std::int64_t step = 0, steps = 0;
  double time = 0;
  double mlups = 0;
  double seconds_left = 0;                ///< If the run does not stop early.
  std::optional<double> velocity_change;  ///< The latest, in a run that may stop when steady.
};

/// All are called on the thread that runs the job.
struct RunCallbacks {
  Progress setup;
  std::function<void(const std::string&)> note = [](const std::string&) {};
  std::function<void(const std::string&)> warning = [](const std::string&) {};
  /// The set-up is done, and the first file is about to be written.
  std::function<void()> started = [] {};
  /// These two are called about five times a second, unless one pass takes longer.
  std::function<void(const RunProgress&)> progress = [](const RunProgress&) {};
  std::function<bool()> should_stop = [] { return false; };
};

/// Lives while a run holds something that would be lost with the process.
class UnsavedWork {
 public:
  UnsavedWork();
  UnsavedWork(const UnsavedWork&) = delete;
  UnsavedWork& operator=(const UnsavedWork&) = delete;
  ~UnsavedWork();

  /// In any run of this process.
  static bool exists();
};

/// out/<name>
std::filesystem::path default_output_folder(const Job& job);

/// A run that diverges starts again with safer picks, as long as the case leaves Ostro any.
/// A divergence, a stop and a failed expectation are results, and come back in the summary. Throws Error: bad
/// input before anything is written, machine failure at any time.
Summary run_job(const Job& job, const std::filesystem::path& folder, EarlierRun earlier = EarlierRun::refuse,
                const RunCallbacks& callbacks = {});

}  // namespace ostro
