// The monitors that end a run before its last step. Each warns if the run ended before its rule was met.
#pragma once

#include "run/monitors/field_averages.hpp"
#include "run/transport/scalar_settling.hpp"
#include "run/transport/scalar_statistics.hpp"

namespace ostro {

/// run.steady: ends the run at the test that finds the flow and its scalars close enough to their steady
/// state, or released bodies at rest.
class SteadyStop : public Monitor {
 public:
  SteadyStop(const RunPlan& plan, const Settling& settling, const RunStatistics& statistics,
             const ScalarSettling& scalars)
      : plan_(plan), settling_(settling), statistics_(statistics), scalars_(scalars) {}

  [[nodiscard]] std::optional<RunStatus> ending(const Simulation& simulation,
                                                const RecordSource& present_record) const override;
  void report(Simulation& simulation, const FlowRecord& record, Summary& summary) const override;

 private:
  const RunPlan& plan_;
  const Settling& settling_;
  const RunStatistics& statistics_;
  const ScalarSettling& scalars_;
};

/// run.confidence: ends the run when every named mean has a tight enough interval.
class ConfidenceStop : public Monitor {
 public:
  ConfidenceStop(const RunPlan& plan, const Settling& settling, const RunStatistics& statistics,
                 const FieldAverages& averages, const ScalarStatistics& scalars);

  [[nodiscard]] std::int64_t next_ending_test(std::int64_t step) const override {
    return tests_.next_after(step);
  }
  [[nodiscard]] std::optional<RunStatus> ending(const Simulation& simulation,
                                                const RecordSource& present_record) const override;
  void report(Simulation& simulation, const FlowRecord& record, Summary& summary) const override;

 private:
  [[nodiscard]] bool is_test_due(const Simulation& simulation) const;
  /// Whether every interval is tight enough, and rests on a long and settled record.
  [[nodiscard]] bool is_confident(const FlowRecord& record) const;
  /// `totals` is RunStatistics::with_sample() of the record.
  [[nodiscard]] MeanEstimate estimate(const Confidence& target, const FlowRecord& record,
                                      const SampledSeries& totals, std::optional<double> from) const;

  const RunPlan& plan_;
  const Settling& settling_;
  const RunStatistics& statistics_;
  const FieldAverages& averages_;
  const ScalarStatistics& scalars_;
  const Cadence& tests_ = plan_.schedule.confidence;
  std::map<std::string, MeanSource> sources_;
};

}  // namespace ostro
