// Whether a run's flow has stopped changing, and from when its drive lets it.
#pragma once

#include <optional>
#include <vector>

#include "io/job.hpp"
#include "run/restart/checkpoint.hpp"
#include "setup/drive_timing.hpp"
#include "solver/simulation.hpp"
#include "statistics/batches.hpp"
#include "statistics/steadiness.hpp"

namespace ostro {

class Settling {
 public:
  Settling(const Job& job, const Simulation& simulation, std::int64_t last_step);

  /// Collective. Compares the flow with that of the last test, and notes the result in the ledger.
  void test(Simulation& simulation, RunLedger& ledger);
  /// At the last test. It knows nothing while the drive is still to change.
  [[nodiscard]] SteadyEstimate estimate() const;
  /// Whether the last test found the flow within run.steady of its steady state.
  [[nodiscard]] bool is_steady() const;
  /// The share of a result that the stored precision leaves in doubt.
  [[nodiscard]] double rounding() const;

  [[nodiscard]] bool is_driven() const { return timing().is_driven; }
  /// Whether anything but a ramp changes the drive.
  [[nodiscard]] bool has_varying_drive() const { return timing().varies; }
  /// Whether the drive has come to rest for good by `step`.
  [[nodiscard]] bool has_constant_drive(std::int64_t step) const {
    return timing().constant_from < 0.99 * double(step);
  }
  /// Whether from `step` on the drive is constant or repeats. One that never does is taken as random.
  [[nodiscard]] bool is_stationary_at(double step) const;
  /// Set if the drive repeats.
  [[nodiscard]] std::optional<Rhythm> rhythm() const { return timing().rhythm; }
  /// The step before which an unstable flow could still pass for a stable one.
  [[nodiscard]] double earliest_end() const { return earliest_end_; }

  /// A program has given the job other values from this step on.
  void note_change(std::int64_t step);
  void save(RunLedger& ledger) const;
  void load(const RunLedger& ledger);

 private:
  /// In steps.
  struct Timing {
    bool is_driven = false, varies = false;
    double constant_from = 0;
    std::optional<Rhythm> rhythm;
  };

  [[nodiscard]] const Timing& timing() const;
  /// Remembers the forces and the ports' values, and gives their largest relative change.
  double compare_results(Simulation& simulation);

  const Job& job_;
  Scaling scaling_;
  std::int64_t last_step_;
  double nudge_step_ = 0, earliest_end_ = 0;
  mutable std::optional<Timing>
      timing_;  ///< Found when first needed, since a program may change the job often.

  double own_rate_;
  Steadiness steadiness_;
  double tested_step_ = 0, changed_step_ = 0;
  std::vector<double> results_;
};

}  // namespace ostro
