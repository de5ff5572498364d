// A monitor follows one thing through a run. It has a schedule, a measurement, its columns of history.csv,
// its part of the summary and its saved state, and it may end the run. docs/internals/monitors.md has a
// recipe.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>

#include "run/monitors/history_row.hpp"
#include "run/restart/checkpoint.hpp"
#include "run/results/summary.hpp"
#include "run/run_plan.hpp"

namespace ostro {

/// The measurements of one step that several monitors share.
struct FlowRecord {
  FlowTotals totals;
  std::vector<PortFlow> ports;  ///< They are in the order of port_names().
  std::optional<Permeability> permeability;
  double driving_acceleration = 0, driving_impulse = 0;  ///< As Simulation has them.
  std::vector<ScalarResults> scalars;
  std::int64_t step = -1;  ///< It is -1 if the record is of no step of the present flow.
};

/// Brings the record up to the present step. Returns null if the flow has diverged.
using RecordSource = std::function<const FlowRecord*()>;

/// Every rank makes the same calls in the same order, so a monitor may make collective calls. A monitor is
/// also built without a simulation, to name its results: add_cells() and flow_values() must work on a new
/// one.
class Monitor {
 public:
  /// The run pauses for sample() at the steps of `cadence`. Without `reads_record` it saves the cost of
  /// bringing the record up to date for those.
  explicit Monitor(Cadence cadence = {}, bool reads_record = true)
      : cadence_(std::move(cadence)), reads_record_(reads_record) {}
  Monitor(const Monitor&) = delete;
  Monitor& operator=(const Monitor&) = delete;
  virtual ~Monitor() = default;

  [[nodiscard]] const Cadence& cadence() const { return cadence_; }
  [[nodiscard]] bool reads_record() const { return reads_record_; }

  /// Is called once, when the simulation has been set up.
  virtual void prepare(Simulation& /*simulation*/) {}
  /// Takes the forces and probe readings of every step, if the case has any. The run does not pause for it.
  virtual void observe(const StepRecord& /*step*/) {}
  /// Measures the present flow, before each row of the history and before the summary. The steps at which
  /// that happens depend on where a run is stopped, so it must not change what save() stores.
  virtual void measure(Simulation& /*simulation*/, FlowRecord& /*record*/) {}
  /// Is called exactly once at each step of the cadence, however the run is stopped and resumed.
  virtual void sample(Simulation& /*simulation*/, const FlowRecord& /*record*/) {}

  /// The next step at which ending() needs a pause of its own.
  [[nodiscard]] virtual std::int64_t next_ending_test(std::int64_t /*step*/) const { return no_step; }
  /// Is asked at every pause. A status ends the run.
  [[nodiscard]] virtual std::optional<RunStatus> ending(const Simulation& /*simulation*/,
                                                        const RecordSource& /*present_record*/) const {
    return std::nullopt;
  }

  /// Adds the same columns of history.csv at every call.
  virtual void add_cells(const FlowRecord& /*record*/, HistoryCells& /*cells*/) const {}
  /// Fills in its members of the summary and adds its warnings, unless the flow has diverged.
  virtual void report(Simulation& /*simulation*/, const FlowRecord& /*record*/, Summary& /*summary*/) const {}
  /// Numbers for `flow` in summary.json that need no member in Summary. `expect` can name them.
  [[nodiscard]] virtual std::vector<NamedValue> flow_values(const Summary& /*summary*/) const { return {}; }

  /// These two use save_entry() and load_entry(). At load() the simulation already holds the saved flow.
  virtual void save(RunLedger& /*ledger*/) const {}
  virtual void load(const RunLedger& /*ledger*/) {}

 private:
  Cadence cadence_;
  bool reads_record_;
};

}  // namespace ostro
