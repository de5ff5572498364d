// The list of a run's monitors, and the record that they share. Each call goes through the list in order.
#pragma once

#include <memory>
#include <vector>

#include "run/monitors/monitor.hpp"
#include "run/monitors/run_statistics.hpp"

namespace ostro {

class DepartureMonitor;
class ScalarMonitor;
class ScalarSettling;
class WallMeans;

class Monitors {
 public:
  /// The plan must outlive the monitors.
  explicit Monitors(const RunPlan& plan);
  Monitors(const Monitors&) = delete;
  Monitors& operator=(const Monitors&) = delete;

  void prepare(Simulation& simulation);
  void observe(const StepRecord& step);

  [[nodiscard]] std::int64_t next_sample(std::int64_t step) const;
  /// Whether a monitor that is due at this step reads the record.
  [[nodiscard]] bool needs_record(std::int64_t step) const;
  /// Brings the record up to the present step. Returns false, and keeps the last one, if the flow has
  /// diverged.
  bool measure(Simulation& simulation);
  [[nodiscard]] const FlowRecord& record() const { return record_; }
  /// Lets those that are due take their samples. A second call at the same step does nothing.
  void sample(Simulation& simulation);
  [[nodiscard]] bool has_sampled() const { return sampled_step_ >= 0; }

  /// The run's last step at the latest.
  [[nodiscard]] std::int64_t next_ending_test(std::int64_t step) const;
  /// Why the run ends at the present step, if it does.
  std::optional<RunStatus> ending(Simulation& simulation);

  [[nodiscard]] HistoryCells history_cells() const;
  [[nodiscard]] std::vector<NamedValue> flow_values(const Summary& summary) const;
  /// All of the summary but the timings, the divergence and the expectations. The record must be of the
  /// present step, unless the flow has diverged.
  Summary summarize(Simulation& simulation, RunStatus status) const;

  void save(RunLedger& ledger) const;
  void load(const RunLedger& ledger);

  DepartureMonitor& departures() { return *departures_; }
  Settling& settling() { return *settling_; }
  [[nodiscard]] const WallMeans& wall_means() const { return *wall_means_; }
  /// The results that the scalars will have, without their values.
  [[nodiscard]] const std::vector<ScalarResults>& scalar_outline() const;
  /// That of the flow or of the scalar which is furthest from its steady state, at the last tests.
  [[nodiscard]] double distance_to_steady() const;

 private:
  template <class Kind, class... Arguments>
  Kind& add(const Arguments&... arguments);

  const RunPlan& plan_;
  std::vector<std::unique_ptr<Monitor>> list_;
  DepartureMonitor* departures_;
  Settling* settling_;
  const RunStatistics* statistics_;
  const WallMeans* wall_means_;
  const ScalarMonitor* scalars_;
  const ScalarSettling* scalar_settling_;
  FlowRecord record_;
  std::int64_t sampled_step_ = -1;
};

}  // namespace ostro
