#include "solver/measure/totals_meter.hpp"

#include <cmath>

#include "setup/viscosity.hpp"

namespace ostro {

FlowTotals TotalsMeter::measure() {
  const FieldSums sums = reader_.sums();
  const Units& units = level_.units();
  const auto cells = double(volume(level_.domain().cells)), fluid_cells = double(level_.fluid_cells());
  const double speed = units.velocity(), initial = initial_density_sum_;
  const double enstrophy = sums.enstrophy / (cells * units.time_step * units.time_step);
  return {.mean_velocity = speed / cells * sums.velocity,
          .kinetic_energy = speed * speed * sums.energy / cells,
          .enstrophy = enstrophy,
          .max_speed = speed * std::sqrt(sums.most_speed_squared),
          .fastest_cell = sums.fastest_cell,
          .mass_drift = (sums.density + total_debt() - initial) / (fluid_cells + initial),
          .density_variation = sums.most_density - sums.least_density,
          .porosity = fluid_cells / cells,
          .viscous_dissipation = viscous_dissipation(enstrophy)};
}

/// Gives the mass that the walls owe the fluid: see boundary/wall_debt.hpp.
double TotalsMeter::total_debt() const {
  double total = 0;
  for (std::size_t block = 0; block < level_.blocks().size(); ++block) {
    const BlockLinks& links = level_.blocks()[block].links();
    std::vector<double> debts(links.debts().size());
    if (debts.empty()) continue;
    const double* memory = level_.boundary_memory().doubles(block, level_.current_buffer());
    level_.device().download(debts.data(), memory + links.first_debt, debts.size() * sizeof(double));
    for (const Remembered& debt : links.debts()) {
      if (debt.owned) total += debts[debt.index - links.first_debt];
    }
  }
  return sum_over_ranks(level_.ranks(), {&total, 1}).front();
}

// With one viscosity it follows from the enstrophy, which needs no second pass over the field.
double TotalsMeter::viscous_dissipation(double enstrophy) {
  const Case& flow = level_.flow();
  if (!flow.viscosity_field) return 2 * flow.viscosity * enstrophy;
  const std::vector<float> strain_rates = fields_.read<float>("strain_rate", {level_.share()}).values;
  double sum = 0;
  auto rate = strain_rates.begin();
  for_each_cell(level_.share(), [&](Int3 cell) {
    if (const double strain_rate = *rate++; strain_rate != 0)
      sum += viscosity_at(flow, flow.domain.center_of(cell)) * strain_rate * strain_rate;
  });
  return sum_over_ranks(level_.ranks(), {&sum, 1}).front() / double(volume(flow.domain.cells));
}

}  // namespace ostro
