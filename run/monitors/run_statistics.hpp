// The means of a run with their error bars: of the forces at every step, and of the totals at each sample.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "run/monitors/history_row.hpp"
#include "run/monitors/settling.hpp"
#include "run/restart/checkpoint.hpp"
#include "run/results/summary.hpp"
#include "statistics/sampled_series.hpp"

namespace ostro {

/// A channel of a body's series, or of the totals.
struct MeanSource {
  std::optional<std::size_t> body;
  int channel = 0;
};

/// The highest values among the samples.
struct Extremes {
  double density_variation = 0, port_density_range = 0, max_speed = 0;
};

/// What run.confidence may name, by its path in the summary.
std::map<std::string, MeanSource> mean_quantities(const Case& flow);

/// Where a function takes `totals`, that is with_sample() of the present step.
class RunStatistics {
 public:
  RunStatistics(const Job& job, const Simulation& simulation, const Settling& settling);

  void observe(const StepRecord& record) {
    for (std::size_t body = 0; body < loads_.size(); ++body) {
      const Vec3 force = record.loads[body].force;
      loads_[body].add(scales_[body].cd(force), scales_[body].cl(force), force);
    }
  }
  void add_sample(const Simulation& simulation, const FlowRecord& record);
  /// The samples so far and this one, which is not kept: where a run ends must not change how it goes on.
  [[nodiscard]] SampledSeries with_sample(const Simulation& simulation, const FlowRecord& record) const;

  [[nodiscard]] const std::vector<ForceScale>& scales() const { return scales_; }
  /// Whether the samples since `step` hold enough of the start-up transient to move a mean.
  [[nodiscard]] bool transient_lasted_past(std::int64_t step) const;
  /// Over the samples after the step `from`, and this record.
  [[nodiscard]] Extremes extremes(double from, const FlowRecord& record) const;
  /// Whether the nudge grows in a body's force, so that a flow which looks steady is not.
  [[nodiscard]] bool is_growing() const;
  /// Whether every interval of run.confidence is tight enough, and rests on a long and settled record.
  [[nodiscard]] bool is_confident(const SampledSeries& totals) const;
  /// Adds the statistics of the bodies, the flow and the ports, and what became of run.confidence.
  void report(const SampledSeries& totals, Summary& summary) const;

  void save(RunLedger& ledger) const;
  void load(const RunLedger& ledger);

 private:
  struct Estimate {
    SignalStatistics signal;
    double from = 0;
    bool is_growing = false;
  };

  /// In steps. Not set if it is automatic, or if the run has not come that far.
  [[nodiscard]] std::optional<double> given_start(double end) const;
  [[nodiscard]] double start_of(const SampledSeries& totals, std::optional<double> from) const;
  [[nodiscard]] SignalStatistics of_totals(const SampledSeries& totals, int channel, double from) const;
  [[nodiscard]] SignalStatistics pressure_drop(const SampledSeries& totals, double from) const;
  [[nodiscard]] LoadStatistics of_body(std::size_t body, std::optional<double> from) const;
  [[nodiscard]] Estimate estimate(const Confidence& target, const SampledSeries& totals,
                                  std::optional<double> from) const;

  const Job& job_;
  const Settling& settling_;
  Units units_;
  double time_step_, reference_steps_, reynolds_;
  std::optional<std::int64_t> nudge_step_;
  std::size_t ports_;
  std::map<std::string, MeanSource> sources_;
  std::vector<ForceScale> scales_;
  std::vector<LoadSeries> loads_;
  SampledSeries totals_, extremes_;
};

}  // namespace ostro
