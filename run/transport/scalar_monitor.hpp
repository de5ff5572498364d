// The monitor that measures the temperature and the species. It adds nothing to other cases.
#pragma once

#include <array>

#include "run/monitors/monitor.hpp"

namespace ostro {

class ScalarMonitor : public Monitor {
 public:
  explicit ScalarMonitor(const RunPlan& plan);

  void measure(Simulation& simulation, FlowRecord& record) override;
  /// It is called at step 0 and at each release alone, and notes the initial ranges.
  void sample(Simulation& simulation, const FlowRecord& record) override;
  void add_cells(const FlowRecord& record, HistoryCells& cells) const override;
  void report(Simulation& simulation, const FlowRecord& record, Summary& summary) const override;
  void save(RunLedger& ledger) const override;
  void load(const RunLedger& ledger) override;

  /// Collective. The quantities are always those of outline(), in its order.
  [[nodiscard]] std::vector<ScalarResults> present_results(Simulation& simulation) const;
  /// The results that the run will have, without their values.
  [[nodiscard]] const std::vector<ScalarResults>& outline() const { return outline_; }

 private:
  [[nodiscard]] ScalarResults results_of(const Case& flow, int scalar, ScalarState state) const;

  const RunPlan& plan_;
  std::vector<std::array<double, 2>> initial_ranges_;
  std::vector<ScalarResults> outline_;
};

}  // namespace ostro
