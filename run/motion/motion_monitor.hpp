// What follows from the motion of bodies: peak speeds, Morison's coefficients, rotors and their torque
// balance.
#pragma once

#include <map>

#include "run/monitors/run_statistics.hpp"
#include "run/motion/morison_series.hpp"

namespace ostro {

class MotionMonitor : public Monitor {
 public:
  MotionMonitor(const RunPlan& plan, const RunStatistics& statistics);

  void observe(const StepRecord& step) override;
  /// It follows the report of RunStatistics.
  void report(Simulation& simulation, const FlowRecord& record, Summary& summary) const override;
  void save(RunLedger& ledger) const override;
  void load(const RunLedger& ledger) override;

 private:
  /// Takes all torques over the same turns, which are those in which the last of the bodies has settled.
  [[nodiscard]] SignalStatistics torque_balance(std::size_t rotor, const Summary& summary) const;

  const Case& flow_;
  const RunStatistics& statistics_;
  double time_step_;
  /// The highest speed and its time, for each body of a case in which one moves.
  std::vector<std::pair<double, double>> peaks_;
  std::map<std::size_t, MorisonSeries> shaken_;
};

}  // namespace ostro
