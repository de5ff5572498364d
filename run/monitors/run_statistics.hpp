// The means of a run with their error bars: of the forces at every step, and of the totals at each sample.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "run/monitors/monitor.hpp"
#include "run/monitors/pitch_series.hpp"
#include "run/monitors/settling.hpp"
#include "run/motion/body_series.hpp"
#include "statistics/sampled_series.hpp"

namespace ostro {

/// A channel of a body's series, or of the totals.
struct MeanSource {
  std::optional<std::size_t> body;
  int channel = 0;
};

struct MeanEstimate {
  SignalStatistics signal;
  double from = 0;  ///< The step at which the mean begins.
  bool is_growing = false;
};

/// The highest values among the samples.
struct Extremes {
  double density_variation = 0, port_density_range = 0, max_speed = 0;
};

/// What run.confidence may name, by its path in the summary.
std::map<std::string, MeanSource> mean_quantities(const Case& flow);

/// Where a function takes `totals`, that is with_sample() of the present step.
class RunStatistics : public Monitor {
 public:
  RunStatistics(const RunPlan& plan, const Settling& settling);

  void observe(const StepRecord& step) override;
  void sample(Simulation& simulation, const FlowRecord& record) override;
  /// Adds the statistics of the bodies, the flow and the ports.
  void report(Simulation& simulation, const FlowRecord& record, Summary& summary) const override;
  void save(RunLedger& ledger) const override;
  void load(const RunLedger& ledger) override;

  /// The samples so far and this one, which is not kept: where a run ends must not change how it goes on.
  [[nodiscard]] SampledSeries with_sample(std::int64_t step, const FlowRecord& record) const;
  /// The step of statistics.from. It is not set if the start is automatic, or does not lie before `end`.
  [[nodiscard]] std::optional<double> given_start(double end) const;
  /// The mean after the step `from`, or without that, after the start-up transient.
  [[nodiscard]] MeanEstimate estimate(const MeanSource& source, const SampledSeries& totals,
                                      std::optional<double> from) const;
  /// Whether the samples since `step` hold enough of the start-up transient to move a mean.
  [[nodiscard]] bool transient_lasted_past(std::int64_t step) const;
  /// The extremes of the part of the run that the summary's results come from.
  [[nodiscard]] Extremes extremes_behind(const Summary& summary, const FlowRecord& record) const;
  /// Whether the nudge grows in a body's force, so that a flow which looks steady is not.
  [[nodiscard]] bool is_growing() const;
  /// Whether all the bodies that move have stopped. See BodySeries::has_come_to_rest().
  [[nodiscard]] bool have_come_to_rest(double limit, std::int64_t step) const;

  /// These two cover the steps after `from`, or else the settled part. The second has no Strouhal number.
  [[nodiscard]] LoadStatistics of_body(std::size_t body, std::optional<double> from) const;
  [[nodiscard]] BodyStatistics body_statistics(std::size_t body, const LoadStatistics& loads) const;

 private:
  /// The values of the totals' channels for a sample at this step.
  [[nodiscard]] std::vector<double> sampled_values(std::int64_t step, const FlowRecord& record) const;
  /// The step before which the automatic start of a mean that ends at `end` never lies.
  [[nodiscard]] double earliest_start(double end) const { return std::min(transition_steps_, end / 2); }
  /// The extremes of this record and of the samples after the step `from`.
  [[nodiscard]] Extremes extremes(double from, const FlowRecord& record) const;
  [[nodiscard]] double start_of(const SampledSeries& totals, std::optional<double> from) const;
  [[nodiscard]] SignalStatistics of_totals(const SampledSeries& totals, int channel, double from) const;
  [[nodiscard]] SignalStatistics pressure_drop(const SampledSeries& totals, double from) const;
  /// The means of a moving body cover whole periods of the drive, or else of its own motion.
  [[nodiscard]] LoadStatistics among_moving_bodies(std::size_t body, std::optional<double> from) const;
  /// Covers the same part of the run as the body's `loads`.
  [[nodiscard]] std::optional<SignalStatistics> pitch_of(std::size_t body, const LoadStatistics& loads) const;

  const Job& job_;
  const Settling& settling_;
  Units units_;
  double time_step_, reference_steps_, reynolds_;
  std::optional<std::int64_t> nudge_step_;
  std::size_t ports_;
  const std::vector<ForceScale>& scales_;
  std::vector<LoadSeries> loads_;
  std::vector<PitchSeries> pitches_;  ///< Of the first bodies, if any of them stands in a stream.
  std::vector<BodySeries> bodies_;
  bool has_motion_, has_prescribed_motion_;
  SampledSeries totals_, extremes_;
  double transition_steps_;     ///< See transition_time().
  double sampled_impulse_ = 0;  ///< The driving impulse at the last sample.
};

}  // namespace ostro
