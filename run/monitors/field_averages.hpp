// The time averages of the fields, which the simulation sums on its device, and their profiles.
#pragma once

#include "run/monitors/monitor.hpp"
#include "run/monitors/run_statistics.hpp"

namespace ostro {

class FieldAverages : public Monitor {
 public:
  FieldAverages(const RunPlan& plan, const Settling& settling, const RunStatistics& statistics);

  void prepare(Simulation& simulation) override;
  void sample(Simulation& simulation, const FlowRecord& record) override;
  void report(Simulation& simulation, const FlowRecord& record, Summary& summary) const override;
  void save(RunLedger& ledger) const override;
  void load(const RunLedger& ledger) override;

  /// Whether the averages began by themselves within the last fifth of the run so far.
  [[nodiscard]] bool are_young(std::int64_t step) const;

 private:
  /// Whether the sample of this step keeps the averages at whole periods of a pulse.
  [[nodiscard]] bool continues_periods(const Simulation& simulation, const Rhythm& rhythm) const;

  const RunPlan& plan_;
  const Settling& settling_;
  const RunStatistics& statistics_;
  Simulation* simulation_ = nullptr;  ///< It holds the sums. It is null if the job asks for no averages.
  std::int64_t first_sample_step_ = 0, next_transient_test_ = 0;
};

/// For a simulation that has just taken the ledger's flow. Throws Error (bad input) if its averages would now
/// be sampled at another interval, and returns a warning if they were dropped.
std::vector<std::string> check_resumed_averages(const RunLedger& ledger, const RunPlan& plan,
                                                const Simulation& simulation);

}  // namespace ostro
