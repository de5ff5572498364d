// A job's simulation with its monitors: it can be stepped, summarised, saved and restored, and needs no
// folder. Where ranks share the job, all make the same calls. runner.hpp describes the calls that it passes
// on.
#pragma once

#include <memory>
#include <optional>

#include "run/divergence_replay.hpp"
#include "run/monitors/monitors.hpp"
#include "run/pace.hpp"

namespace ostro {

class MonitoredFlow {
 public:
  /// With `awaits_checkpoint`, initial.from is not read.
  MonitoredFlow(Job job, const Progress& progress, bool awaits_checkpoint = false);
  MonitoredFlow(const MonitoredFlow&) = delete;
  MonitoredFlow& operator=(const MonitoredFlow&) = delete;

  void step(std::int64_t steps);
  /// Lets the monitors that are due take their samples. The flow is tested first if one of them reads the
  /// record, or with `must_test`. Returns false if it has diverged.
  bool look(bool must_test = true);
  [[nodiscard]] bool has_diverged() const { return divergence_.has_value(); }
  /// For a flow that has failed a test. It may leave the simulation at an earlier step.
  void trace_divergence(const Note& note = {});

  Summary summary();
  /// The record must be of the present step, unless the flow has diverged. No expectation is judged.
  Summary measure(RunStatus status);

  /// Brings the ledger up to the present step.
  RunLedger& fill_ledger();
  std::shared_ptr<const SavedRun> snapshot();
  void save_checkpoint(const std::filesystem::path& file);
  void restore(const std::shared_ptr<const SavedRun>& saved);
  /// Returns whether the reference of cd and cl differs from the checkpoint's.
  bool restore(const Checkpoint& checkpoint);
  void note_changes(const Job& changed, std::vector<std::string> settings);

  [[nodiscard]] const Job& job() const { return job_; }
  [[nodiscard]] const RunPlan& plan() const { return plan_; }
  [[nodiscard]] const std::vector<std::string>& warnings() const { return warnings_; }
  Simulation& simulation() { return simulation_; }
  Monitors& monitors() { return monitors_; }
  RunLedger& ledger() { return ledger_; }
  DivergenceReplay& replay() { return replay_; }
  Pace& pace() { return pace_; }
  void add_setup_time(double seconds) { setup_seconds_ += seconds; }

 private:
  /// Brings the record up to the present step, or traces the divergence. Returns false for the latter.
  bool measure_present_step();
  void require_sound();
  /// Takes over a ledger of the same flow, once `load_flow` has put that into the simulation.
  bool adopt(RunLedger ledger, const std::string& source, const std::function<void()>& load_flow);

  Job job_;
  Stopwatch setup_;
  Simulation simulation_;
  const RunPlan plan_;
  Monitors monitors_;
  RunLedger ledger_;
  DivergenceReplay replay_;
  std::optional<Divergence> divergence_;
  Pace pace_;
  std::vector<std::string> warnings_;
  double setup_seconds_ = 0;
};

/// Appends those of `more` that are not yet in `warnings`, and returns them.
std::vector<std::string> add_warnings(std::vector<std::string>& warnings,
                                      const std::vector<std::string>& more);

}  // namespace ostro
