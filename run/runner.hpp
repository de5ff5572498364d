// A job that is run to its end, or driven step by step: what `ostro run`, Python and other programs share.
//
// Runners share nothing, so each thread may have its own. Where ranks share a job, all make the same calls.
#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "run/run.hpp"
#include "solver/simulation.hpp"

namespace ostro {

class MonitoredFlow;
/// The flow, its time averages and its statistics at one step, in the first rank's memory.
struct SavedRun;

class Runner {
 public:
  /// Sets the flow up at step 0, and writes nothing. Throws Error.
  explicit Runner(Job job, const Progress& progress = {});
  Runner(Runner&& other) noexcept;
  Runner& operator=(Runner&& other) noexcept;
  ~Runner();

  /// Takes `steps` steps, past the case's end if need be, and keeps the statistics and averages. Throws Error
  /// (diverged), and does so again until an earlier state is restored. A body's departure cuts the call
  /// short, and the next one throws Error (bad input).
  void step(std::int64_t steps);

  /// Goes on to the case's end, without files. A divergence, a stop and a failed expectation come back in the
  /// summary. After a stop it may be called again.
  Summary run(const RunCallbacks& callbacks = {});
  /// The same, filling an output folder from the present step on, or from the folder's checkpoint.
  Summary run(const std::filesystem::path& folder, EarlierRun earlier = EarlierRun::refuse,
              const RunCallbacks& callbacks = {});

  /// Summarises the present step. That reads the whole grid, which bodies() does not.
  Summary summary();
  /// The last step's forces and coefficients, without statistics. The device is not asked.
  [[nodiscard]] std::vector<BodySummary> bodies() const;

  /// Restoring does not take back the values given through simulation_to_change(). A saved run fits any
  /// runner of the same flow; for another, restore and load_checkpoint throw Error (bad input).
  std::shared_ptr<const SavedRun> snapshot();
  void restore(const std::shared_ptr<const SavedRun>& saved);
  /// Writes one file, in the format of checkpoint/latest.ckpt.
  void save_checkpoint(const std::filesystem::path& file);
  /// Reads such a file, or the checkpoint of an output folder.
  void load_checkpoint(const std::filesystem::path& path);

  [[nodiscard]] const Job& job() const;
  /// Returns the warnings about the case and its set-up.
  [[nodiscard]] const std::vector<std::string>& warnings() const;
  /// Gives access to fields, probes and other measurements. Step it only through the runner.
  Simulation& simulation();
  /// The same, for set_face() and its like. A divergence is then not replayed from before the change.
  Simulation& simulation_to_change();
  /// Tells of such changes, so that what is written or saved from now on is true to them: `changed` is the
  /// job with the new values, and `settings` names them as KEY=VALUE.
  void note_changes(const Job& changed, std::vector<std::string> settings);

 private:
  std::unique_ptr<MonitoredFlow> flow_;
};

/// The settings that a checkpoint was saved with. Throws as Runner::load_checkpoint does.
std::vector<std::string> checkpoint_settings(const std::filesystem::path& path);

/// The job with the numerics of the checkpoint at `path`, if there is one and they differ from its own.
std::optional<Job> job_for_checkpoint(Job job, const std::filesystem::path& path);

}  // namespace ostro
