#include "run/monitors/dissipation.hpp"

#include "run/restart/ledger_entries.hpp"

namespace ostro {

DissipationMonitor::DissipationMonitor(const RunPlan& plan)
    : Monitor(plan.schedule.history),
      time_step_(plan.scaling.units.time_step),
      window_steps_(0.2 * plan.scaling.reference_time() / time_step_) {}

void DissipationMonitor::measure(Simulation& simulation, FlowRecord& record) {
  energy_loss_ = from_energy(simulation.step(), record.totals).value;
}

void DissipationMonitor::sample(Simulation& simulation, const FlowRecord& record) {
  const std::int64_t step = simulation.step();
  const Dissipation decay = from_energy(step, record.totals), friction = viscous(step, record.totals);
  peak_ = {decay.peak, decay.peak_time};
  viscous_peak_ = {friction.peak, friction.peak_time};

  auto& rows = energies_;
  constexpr double most_rows = 64;
  if (rows.empty() || double(step) - rows.back()[0] >= window_steps_ / most_rows)
    rows.push_back({double(step), record.totals.kinetic_energy});
  while (rows.size() > 2 && double(step) - rows[1][0] >= window_steps_) rows.erase(rows.begin());
}

DissipationMonitor::Dissipation DissipationMonitor::from_energy(std::int64_t step,
                                                                const FlowTotals& totals) const {
  Dissipation result{0, peak_[0], peak_[1]};
  // These are sums over the rows, whose steps and energies are counted from the present ones.
  double count = 1, steps = 0, energies = 0, squares = 0, products = 0, span = 0;
  for (auto row = energies_.rbegin(); row != energies_.rend(); ++row) {
    const double offset = (*row)[0] - double(step), energy = (*row)[1] - totals.kinetic_energy;
    if (offset >= 0) continue;
    if (-offset > 1.1 * window_steps_ && span >= window_steps_ / 2) break;
    span = -offset;
    count += 1;
    steps += offset;
    energies += energy;
    squares += offset * offset;
    products += offset * energy;
  }
  if (span == 0) return result;
  result.value = -(products - steps * energies / count) / (squares - steps * steps / count) / time_step_;
  if (span >= window_steps_ / 2 && result.value > result.peak) {
    result.peak = result.value;
    result.peak_time = (double(step) - span / 2) * time_step_;
  }
  return result;
}

DissipationMonitor::Dissipation DissipationMonitor::viscous(std::int64_t step,
                                                            const FlowTotals& totals) const {
  const double value = totals.viscous_dissipation;
  if (value > viscous_peak_[0]) return {value, value, double(step) * time_step_};
  return {value, viscous_peak_[0], viscous_peak_[1]};
}

void DissipationMonitor::add_cells(const FlowRecord& record, HistoryCells& cells) const {
  cells.after_forces.push_back({"dissipation", energy_loss_});
  cells.after_forces.push_back({"viscous_dissipation", record.totals.viscous_dissipation});
}

std::vector<NamedValue> DissipationMonitor::flow_values(const Summary& summary) const {
  const Dissipation decay = from_energy(summary.steps, summary.totals);
  const Dissipation friction = viscous(summary.steps, summary.totals);
  return {{"dissipation", decay.value},
          {"peak_dissipation", decay.peak},
          {"peak_dissipation_time", decay.peak_time},
          {"viscous_dissipation", friction.value},
          {"peak_viscous_dissipation", friction.peak},
          {"peak_viscous_dissipation_time", friction.peak_time}};
}

void DissipationMonitor::save(RunLedger& ledger) const {
  save_entry(ledger, "recent_energies", energies_);
  save_entry(ledger, "peak_dissipation", peak_);
  save_entry(ledger, "peak_viscous_dissipation", viscous_peak_);
}

void DissipationMonitor::load(const RunLedger& ledger) {
  load_entry(ledger, "recent_energies", energies_);
  load_entry(ledger, "peak_dissipation", peak_);
  load_entry(ledger, "peak_viscous_dissipation", viscous_peak_);
}

}  // namespace ostro
