// Whether a run's flow has stopped changing, and from when its drive lets it.
#pragma once

#include <map>
#include <optional>
#include <vector>

#include "run/monitors/monitor.hpp"
#include "setup/estimate/drive_timing.hpp"
#include "setup/picks/settling_time.hpp"
#include "solver/simulation.hpp"
#include "statistics/batches.hpp"
#include "statistics/steadiness.hpp"

namespace ostro {

class Settling : public Monitor {
 public:
  /// How a drive goes in time, in steps.
  struct Timing {
    bool is_driven = false, varies = false;
    double constant_from = 0;
    std::optional<Rhythm> rhythm;

    [[nodiscard]] bool is_constant_at(std::int64_t step) const { return constant_from < 0.99 * double(step); }
  };

  explicit Settling(const RunPlan& plan);

  void observe(const StepRecord& step) override;
  /// A sample is a test: it compares the flow with that of the last one.
  void sample(Simulation& simulation, const FlowRecord& record) override;
  void add_cells(const FlowRecord& record, HistoryCells& cells) const override;
  void report(Simulation& simulation, const FlowRecord& record, Summary& summary) const override;
  void save(RunLedger& ledger) const override;
  void load(const RunLedger& ledger) override;

  /// The estimate of the last test. The distance is unknown while the drive is still to change, or a body
  /// moves: tests that fall in step with it would see no change.
  [[nodiscard]] SteadyEstimate estimate() const;
  /// Whether a test at this step has found the flow within run.steady of its steady state.
  [[nodiscard]] bool is_steady_at(std::int64_t step) const;
  /// The share of a result that the stored precision leaves in doubt.
  [[nodiscard]] double rounding() const;
  /// The share by which rounding alone may change a result from one test to the next.
  [[nodiscard]] double noise() const;

  [[nodiscard]] bool is_driven() const { return timing().is_driven; }
  /// Whether a body has moved since the last test, or at it.
  [[nodiscard]] bool has_body_in_motion() const { return moved_step_ > 0 && moved_step_ >= tested_step_; }
  /// Whether anything but a ramp changes the drive.
  [[nodiscard]] bool has_varying_drive() const { return timing().varies; }
  /// Whether the drive has come to rest for good by `step`.
  [[nodiscard]] bool has_constant_drive(std::int64_t step) const { return timing().is_constant_at(step); }
  /// Whether from `step` on the drive is constant or repeats. One that never does is taken as random.
  [[nodiscard]] bool is_stationary_at(double step) const;
  /// Set if the drive repeats.
  [[nodiscard]] std::optional<Rhythm> rhythm() const { return timing().rhythm; }
  /// The step before which an unstable flow could still pass for a stable one.
  [[nodiscard]] double earliest_end() const { return earliest_end_; }

  /// That of the flow's drive together with a scalar's own values and sources.
  [[nodiscard]] const Timing& timing_of_scalar(int scalar) const;

  /// A program has given the job other values from this step on.
  void note_change(std::int64_t step);

 private:
  [[nodiscard]] const Timing& timing() const;
  [[nodiscard]] Timing timing_of(const DriveTiming& drive) const;
  /// Remembers the forces and the ports' values, and gives their largest relative change.
  double compare_results(Simulation& simulation);

  const Job& job_;
  Scaling scaling_;
  std::int64_t last_step_;
  int substeps_;
  double nudge_step_ = 0, earliest_end_ = 0;
  /// It is found when first needed, since a program may change the job often.
  mutable std::optional<Timing> timing_;
  mutable std::map<int, Timing> scalar_timings_;

  double own_rate_;
  Steadiness steadiness_;
  std::int64_t tested_step_ = 0;
  double velocity_change_ = 0;  ///< Relative, and per reference time, at the last test.
  double changed_step_ = 0;
  std::int64_t moved_step_ = 0;  ///< The last step at which a body moved.
  std::vector<double> results_;
};

}  // namespace ostro
