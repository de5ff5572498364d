// The rate at which a flow loses kinetic energy, and its peak, from the rows of the history.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "run/monitors/monitor.hpp"

namespace ostro {

class DissipationMonitor : public Monitor {
 public:
  explicit DissipationMonitor(const RunPlan& plan);

  void measure(Simulation& simulation, FlowRecord& record) override;
  void sample(Simulation& simulation, const FlowRecord& record) override;
  void add_cells(const FlowRecord& record, HistoryCells& cells) const override;
  [[nodiscard]] std::vector<NamedValue> flow_values(const Summary& summary) const override;
  void save(RunLedger& ledger) const override;
  void load(const RunLedger& ledger) override;

 private:
  /// In m^2/s^3. The peak is over the samples and the present value.
  struct Dissipation {
    double value = 0, peak = 0, peak_time = 0;
  };

  /// -dE/dt: the least-squares slope over the last fifth of a reference time, which evens out sound, or else
  /// since the row before. It belongs to the middle of that span. The totals need not have been sampled.
  [[nodiscard]] Dissipation from_energy(std::int64_t step, const FlowTotals& totals) const;
  /// The work of viscosity on the resolved vorticity.
  [[nodiscard]] Dissipation viscous(std::int64_t step, const FlowTotals& totals) const;

  double time_step_, window_steps_;
  double energy_loss_ = 0;                         ///< The value of from_energy() for the record.
  std::vector<std::array<double, 2>> energies_;    ///< The step and the kinetic energy of the latest rows.
  std::array<double, 2> peak_{}, viscous_peak_{};  ///< Each is a value and its time.
};

}  // namespace ostro
