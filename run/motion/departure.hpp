// Ends a run when a moving body leaves the domain, or a free one the level on which it started.
//
// The device finds that out by itself, and the host asks at fixed steps. So the flow is a few steps further
// on than the bodies' results, which stop at the departure.
#pragma once

#include "run/monitors/monitor.hpp"

namespace ostro {

class DepartureMonitor : public Monitor {
 public:
  explicit DepartureMonitor(const RunPlan& plan) : plan_(plan) {}

  /// Takes the steps, or ends at the first of the fixed steps after a departure. The observer sees no step
  /// that follows the departure.
  void advance(Simulation& simulation, std::int64_t steps, const Simulation::StepObserver& observer);

  /// Is null unless a body has departed, and is then the record of that step.
  [[nodiscard]] const StepRecord* last_record() const { return departure_ ? &last_ : nullptr; }
  /// Says which body left, when and where, and what to do. One must have.
  [[nodiscard]] DepartureSummary summary() const;

  [[nodiscard]] std::optional<RunStatus> ending(const Simulation& simulation,
                                                const RecordSource& present_record) const override;
  void report(Simulation& simulation, const FlowRecord& record, Summary& summary) const override;
  void save(RunLedger& ledger) const override;
  void load(const RunLedger& ledger) override;

 private:
  const RunPlan& plan_;
  std::optional<Departure> departure_;
  StepRecord last_;
};

}  // namespace ostro
