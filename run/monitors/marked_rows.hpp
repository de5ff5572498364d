// The values of the history at the times that `expect` entries name with `at`.
#pragma once

#include <map>

#include "run/monitors/monitors.hpp"

namespace ostro {

class MarkedRows : public Monitor {
 public:
  MarkedRows(const RunPlan& plan, const Monitors& monitors);

  void sample(Simulation& simulation, const FlowRecord& record) override;
  void report(Simulation& simulation, const FlowRecord& record, Summary& summary) const override;
  void save(RunLedger& ledger) const override;
  void load(const RunLedger& ledger) override;

 private:
  const RunPlan& plan_;
  const Monitors& monitors_;
  std::map<std::int64_t, HistoryRow> rows_;  ///< By step.
};

}  // namespace ostro
