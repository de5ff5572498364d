// The monitors of the shared record: the flow's totals, its ports and its permeability. They save nothing.
#pragma once

#include "run/monitors/monitor.hpp"
#include "run/monitors/settling.hpp"

namespace ostro {

/// Its cadence pauses the run for the rows of the history. Monitors::measure() takes the totals themselves,
/// since they decide whether the flow is sound.
class TotalsMonitor : public Monitor {
 public:
  explicit TotalsMonitor(const RunPlan& plan) : Monitor(plan.schedule.history), plan_(plan) {}

  void add_cells(const FlowRecord& record, HistoryCells& cells) const override;
  void report(Simulation& simulation, const FlowRecord& record, Summary& summary) const override;

 private:
  const RunPlan& plan_;
};

class PortsMonitor : public Monitor {
 public:
  explicit PortsMonitor(const RunPlan& plan) : names_(port_names(plan.job.flow)) {}

  void measure(Simulation& simulation, FlowRecord& record) override;
  void add_cells(const FlowRecord& record, HistoryCells& cells) const override;
  void report(Simulation& simulation, const FlowRecord& record, Summary& summary) const override;

 private:
  std::vector<std::string> names_;
};

class PermeabilityMonitor : public Monitor {
 public:
  PermeabilityMonitor(const RunPlan& plan, const Settling& settling) : plan_(plan), settling_(settling) {}

  void prepare(Simulation& simulation) override;
  void measure(Simulation& simulation, FlowRecord& record) override;
  void report(Simulation& simulation, const FlowRecord& record, Summary& summary) const override;

 private:
  const RunPlan& plan_;
  const Settling& settling_;
  std::optional<Permeameter> permeameter_;
};

}  // namespace ostro
