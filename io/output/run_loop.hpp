// The stepping loop, with its checks, outputs and checkpoints.
#pragma once

#include <chrono>
#include <functional>
#include <optional>

#include "io/output/force_statistics.hpp"
#include "io/output/run.hpp"
#include "io/output/snapshots.hpp"
#include "io/output/tables.hpp"

namespace ostro {

class Stopwatch {
 public:
  [[nodiscard]] double seconds() const {
    return std::chrono::duration<double>(Clock::now() - start_).count();
  }

 private:
  using Clock = std::chrono::steady_clock;
  Clock::time_point start_ = Clock::now();
};

/// A way back to a sound state, from which a divergence can be replayed.
struct Rewind {
  std::function<void(Simulation&)> restore;  ///< Empty if there is none.
  double seconds = 0;                        ///< What restoring is expected to take.
  std::int64_t step = 0;
};

class RunLoop {
 public:
  RunLoop(const Job& job, const OutputFolder& folder, Simulation& simulation, const RunCallbacks& callbacks);

  /// One of these comes first.
  void begin(Rewind rewind);
  void resume(const Checkpoint& checkpoint);

  /// Steps to the end, writes the last checkpoint, rows and snapshots, and measures the last state.
  Summary run();

 private:
  [[nodiscard]] std::int64_t next_pause() const;
  [[nodiscard]] bool checkpoint_is_due() const;
  [[nodiscard]] bool is_steady() const;
  /// May return early, for a stop or a checkpoint.
  void advance_to(std::int64_t target);
  /// Tests the flow, then adds the rows that are due. False if it has diverged.
  bool look();
  bool check_totals();
  void keep_rewind_point();
  void warn_of_accuracy();
  void write_checkpoint_now();
  Divergence find_divergence();
  RunStatus step_to_end();
  Summary measure(RunStatus status);

  const Job& job_;
  const OutputFolder& folder_;
  Simulation& simulation_;
  const RunCallbacks& callbacks_;
  const Scaling scaling_;
  const Schedule schedule_;
  const std::int64_t first_step_, last_step_;
  RunLedger ledger_;
  RunTables tables_;
  ForceStatistics forces_;
  Snapshots snapshots_;
  Simulation::StepObserver observer_;

  FlowTotals totals_;  ///< The last that were sound.
  std::int64_t totals_step_ = -1, sound_step_ = 0, checkpoint_step_ = -1;
  double steps_per_second_ = 0;
  bool stopping_ = false, warned_of_accuracy_ = false;
  Rewind rewind_;
  Stopwatch stepping_, since_checkpoint_, since_flush_, since_rewind_point_;
};

}  // namespace ostro
