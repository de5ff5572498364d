// The rate at which a flow loses kinetic energy, and its peak, from the rows of the history.
#pragma once

#include <cstdint>

#include "run/restart/checkpoint.hpp"
#include "run/results/summary.hpp"

namespace ostro {

class DissipationMeter {
 public:
  explicit DissipationMeter(const Scaling& scaling);

  /// Takes the totals of a later step than before.
  void add(std::int64_t step, const FlowTotals& totals);

  /// -dE/dt: the least-squares slope over the last fifth of a reference time, which evens out sound, or else
  /// since the row before. It belongs to the middle of that span. The totals need not have been added.
  [[nodiscard]] Dissipation from_energy(std::int64_t step, const FlowTotals& totals) const;
  /// 2 nu times the enstrophy.
  [[nodiscard]] Dissipation viscous(std::int64_t step, const FlowTotals& totals) const;

  void save(RunLedger& ledger) const { ledger.dissipation = memory_; }
  void load(const RunLedger& ledger) { memory_ = ledger.dissipation; }

 private:
  double time_step_, window_steps_;
  RunLedger::DissipationMemory memory_;
};

}  // namespace ostro
