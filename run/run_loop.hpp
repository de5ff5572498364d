// A job's simulation, and the loop that steps it: with its checks and statistics, and with or without files.
//
// Where ranks share the job, whatever a clock, a signal or a file decides is shared before it is acted on.
#pragma once

#include <functional>
#include <memory>
#include <optional>

#include "run/monitors/dissipation.hpp"
#include "run/monitors/run_statistics.hpp"
#include "run/run_output.hpp"
#include "setup/advice.hpp"

namespace ostro {

struct SavedRun {
  RunLedger ledger;
  std::vector<std::byte> state, averages;
};

/// A way back to a sound state, from which a divergence can be replayed.
struct Rewind {
  std::function<void(Simulation&)> restore;  ///< Empty if there is none.
  double seconds = 0;                        ///< What restoring is expected to take.
  std::int64_t step = 0;
};

/// Appends those of `more` that are not yet in `warnings`, and returns them.
std::vector<std::string> add_warnings(std::vector<std::string>& warnings,
                                      const std::vector<std::string>& more);

/// Runner and run_job describe the public functions.
class RunLoop {
 public:
  /// With `awaits_checkpoint`, initial.from is not read.
  RunLoop(Job job, const Progress& progress, bool awaits_checkpoint = false);
  RunLoop(const RunLoop&) = delete;
  RunLoop& operator=(const RunLoop&) = delete;

  void step(std::int64_t steps);
  /// Without a destination it writes nothing. `warnings` are those that the caller has given already.
  Summary run(RunDestination* destination, const RunCallbacks& callbacks,
              std::vector<std::string> warnings = {});
  Summary summary();
  [[nodiscard]] std::vector<BodySummary> bodies() const;

  std::shared_ptr<const SavedRun> snapshot();
  void restore(const std::shared_ptr<const SavedRun>& saved);
  void save_checkpoint(const std::filesystem::path& file);
  void restore(const Checkpoint& checkpoint);
  /// The simulation is about to get other values than the job's, so a replay would not repeat it.
  void forget_rewind() { rewind_ = {}; }
  void note_changes(const Job& changed, std::vector<std::string> settings);

  [[nodiscard]] const Job& job() const { return job_; }
  [[nodiscard]] const std::vector<std::string>& warnings() const { return warnings_; }
  Simulation& simulation() { return simulation_; }

 private:
  // run_loop.cpp: stepping, and looking at the flow.
  /// The next step at which something is measured that a result depends on.
  [[nodiscard]] std::int64_t next_measurement() const;
  /// Tests the flow if asked, measures what is due, and adds the rows. False if the flow has diverged.
  bool look(bool must_test = true);
  /// Brings record_ up to date. False if the flow has diverged.
  bool check_totals();
  void take_measurements();
  void average_fields();
  /// Whether the sample of this step keeps the averages at whole periods of a pulse.
  [[nodiscard]] bool continues_periods(const Rhythm& rhythm) const;
  /// Why the run ends at this step, if it does.
  std::optional<RunStatus> ending();
  RunStatus step_to_end();
  /// May return early, for a stop or a checkpoint.
  void advance_to(std::int64_t target);
  void warn_of_accuracy();

  // run_loop_saving.cpp: checkpoints, copies in memory and rewind points.
  /// Throws Error (diverged) unless the flow is sound.
  void require_sound();
  void fill_ledger();
  void adopt(const RunLedger& ledger);
  void write_checkpoint_now();
  void keep_rewind_point();

  // run_loop_output.cpp: the beginning and the end of a run's files.
  void open_output(RunDestination& destination);
  Summary conclude(RunStatus status);

  // run_loop_results.cpp: the summary.
  void find_divergence();
  Summary measure(RunStatus status);
  Trust judge_results(const Summary& summary);
  void report_averages(Summary& summary);
  void judge(Summary& summary);

  Job job_;
  Ranks& ranks_;
  Stopwatch setup_;
  Simulation simulation_;
  const Scaling scaling_;
  const Schedule schedule_;
  const std::int64_t last_step_;
  std::vector<std::string> warnings_;
  RunLedger ledger_;
  CaseReview review_;
  Settling settling_;
  Permeameter permeameter_;
  RunStatistics statistics_;
  DissipationMeter dissipation_;
  Simulation::StepObserver observer_;
  double setup_seconds_ = 0;

  FlowRecord record_;  ///< The last that was sound.
  std::int64_t record_step_ = -1, measured_step_ = -1, sound_step_ = 0;
  std::optional<Divergence> divergence_;
  Rewind rewind_;
  Stopwatch since_rewind_point_;
  double steps_per_second_ = 0;

  // Of the present call of run().
  RunCallbacks callbacks_;
  std::optional<RunOutput> output_;
  std::int64_t first_step_ = 0, checkpoint_step_ = -1;
  bool stopping_ = false, checkpoint_is_late_ = false, has_run_a_while_ = false, warned_of_accuracy_ = false;
  Stopwatch stepping_, since_checkpoint_;
};

}  // namespace ostro
