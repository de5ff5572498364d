#include "run/monitors/dissipation.hpp"

namespace ostro {

DissipationMeter::DissipationMeter(const Scaling& scaling)
    : time_step_(scaling.units.time_step), window_steps_(0.2 * scaling.reference_time() / time_step_) {}

void DissipationMeter::add(std::int64_t step, const FlowTotals& totals) {
  const Dissipation decay = from_energy(step, totals), friction = viscous(step, totals);
  memory_.peak = {decay.peak, decay.peak_time};
  memory_.viscous_peak = {friction.peak, friction.peak_time};

  auto& rows = memory_.energies;
  constexpr double most_rows = 64;
  if (rows.empty() || double(step) - rows.back()[0] >= window_steps_ / most_rows)
    rows.push_back({double(step), totals.kinetic_energy});
  while (rows.size() > 2 && double(step) - rows[1][0] >= window_steps_) rows.erase(rows.begin());
}

Dissipation DissipationMeter::from_energy(std::int64_t step, const FlowTotals& totals) const {
  Dissipation result{0, memory_.peak[0], memory_.peak[1]};
  // Sums over the rows, with steps and energies counted from the present ones.
  double count = 1, steps = 0, energies = 0, squares = 0, products = 0, span = 0;
  for (auto row = memory_.energies.rbegin(); row != memory_.energies.rend(); ++row) {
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

Dissipation DissipationMeter::viscous(std::int64_t step, const FlowTotals& totals) const {
  const double value = totals.viscous_dissipation;
  if (value > memory_.viscous_peak[0]) return {value, value, double(step) * time_step_};
  return {value, memory_.viscous_peak[0], memory_.viscous_peak[1]};
}

}  // namespace ostro
