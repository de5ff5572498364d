// The means of the scalars' results, with their error bars. A sample of a flow is its exact mean since the
// sample before, from the books. Any other result is sampled as it stands.
#pragma once

#include "run/monitors/run_statistics.hpp"
#include "run/transport/scalar_monitor.hpp"

namespace ostro {

class ScalarStatistics : public Monitor {
 public:
  ScalarStatistics(const RunPlan& plan, const Settling& settling, const RunStatistics& statistics,
                   const ScalarMonitor& monitor);

  void sample(Simulation& simulation, const FlowRecord& record) override;
  void report(Simulation& simulation, const FlowRecord& record, Summary& summary) const override;
  /// The series follow those of RunStatistics in the ledger.
  void save(RunLedger& ledger) const override;
  void load(const RunLedger& ledger) override;

  /// The mean of the quantity at `path` up to the record's step, if a scalar has such a quantity. It begins
  /// at the step `from`, or without that, after the scalar's start-up transient.
  [[nodiscard]] std::optional<MeanEstimate> estimate(const std::string& path, const FlowRecord& record,
                                                     std::optional<double> from) const;
  /// Whether the interval of each result of a body is within this share of its size.
  [[nodiscard]] bool are_within(double share, const FlowRecord& record) const;

 private:
  struct Record {
    SampledSeries series;        ///< It has a channel for each quantity.
    double time = 0;             ///< That of the last sample.
    std::vector<double> totals;  ///< By channel, the amounts that had flowed by then.
  };

  void add_sample(Record& record, std::int64_t step, const ScalarResults& results) const;
  /// The samples so far and this one, which is not kept: where a run ends must not change how it goes on.
  [[nodiscard]] SampledSeries with_sample(int scalar, const FlowRecord& record) const;
  [[nodiscard]] double start_of(int scalar, const SampledSeries& series, const ScalarResults& results) const;
  /// Gives the quantities of a scalar their statistics, unless there is no sample yet.
  void add_means(int scalar, const FlowRecord& record, ScalarResults& results) const;

  const RunPlan& plan_;
  const Settling& settling_;
  const RunStatistics& statistics_;
  const ScalarMonitor& monitor_;
  std::vector<Record> records_;
};

}  // namespace ostro
