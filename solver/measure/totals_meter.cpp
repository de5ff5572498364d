#include "solver/measure/totals_meter.hpp"

#include <cmath>

#include "setup/viscosity.hpp"

namespace ostro {
namespace {

/// Gives the mass that the walls owe the level's active cells: see boundary/wall_debt.hpp.
double debt_of_walls(const Level& level) {
  double total = 0;
  for (std::size_t block = 0; block < level.blocks().size(); ++block) {
    const BlockLinks& links = level.blocks()[block].links();
    std::vector<double> debts(links.debts().size());
    if (debts.empty()) continue;
    const double* memory = level.boundary_memory().doubles(block, level.current_buffer());
    level.device().download(debts.data(), memory + links.first_debt, debts.size() * sizeof(double));
    for (const Remembered& debt : links.debts()) {
      if (debt.owned && level.plan().is_active(debt.cell)) total += debts[debt.index - links.first_debt];
    }
  }
  return sum_over_ranks(level.ranks(), {&total, 1}).front();
}

}  // namespace

FlowSums TotalsMeter::sum_levels(int& fastest_level) {
  FlowSums total;
  for (int number = 0; number < levels_.size(); ++number) {
    const LevelPlan& plan = levels_[number].plan();
    FlowSums sums = readers_[number].sums();
    sums.density *= plan.cell_share();
    sums.energy *= plan.cell_share();
    sums.velocity = plan.cell_share() * sums.velocity;
    sums.enstrophy *= plan.cell_share() * plan.substeps() * plan.substeps();
    // Of equal speeds the finer level's counts, since a divergence spreads from there.
    if (sums.most_speed_squared >= total.most_speed_squared) {
      fastest_level = number;
      total.fastest_cell = sums.fastest_cell;
    }
    total.add(sums);
    total.covered_cells += plan.cell_share() * sums.covered_cells;
  }
  return total;
}

void TotalsMeter::note_initial_mass() {
  int fastest_level = 0;
  initial_density_sum_ = sum_levels(fastest_level).density;
}

FlowTotals TotalsMeter::measure() {
  int fastest_level = 0;
  const FlowSums sums = sum_levels(fastest_level);
  double fluid_cells = 0, debt = levels_.mass_owed();
  for (const Level& level : levels_) {
    fluid_cells += level.plan().cell_share() * double(level.fluid_cells());
    debt += level.plan().cell_share() * debt_of_walls(level);
  }
  const Units& units = levels_.coarsest().units();
  const auto cells = double(volume(levels_.flow().domain.cells));
  const double speed = units.velocity(), initial = initial_density_sum_;
  const double enstrophy = sums.enstrophy / (cells * units.time_step * units.time_step);
  return {.mean_velocity = speed / cells * sums.velocity,
          .kinetic_energy = speed * speed * sums.energy / cells,
          .enstrophy = enstrophy,
          .max_speed = speed * std::sqrt(sums.most_speed_squared),
          .fastest_cell = sums.fastest_cell,
          .mass_drift = (sums.density + debt - initial) / (fluid_cells + initial),
          .density_variation = sums.most_density - sums.least_density,
          .porosity = (fluid_cells - sums.covered_cells) / cells,
          .viscous_dissipation = viscous_dissipation(enstrophy),
          .fastest_level = fastest_level};
}

// With one viscosity it follows from the enstrophy, which needs no second pass over the field.
double TotalsMeter::viscous_dissipation(double enstrophy) {
  const Case& flow = levels_.flow();
  if (!flow.viscosity_field) return 2 * flow.viscosity * enstrophy;
  double sum = 0;
  for (int number = 0; number < levels_.size(); ++number) {
    const Level& level = levels_[number];
    const double share = level.plan().cell_share();
    const std::vector<float> strain_rates =
        fields_.read_level<float>(number, "strain_rate", {level.share()}).values;
    auto rate = strain_rates.begin();
    for_each_cell(level.share(), [&](Int3 cell) {
      if (const double strain_rate = *rate++; strain_rate != 0 && level.plan().is_active(cell))
        sum += share * viscosity_at(flow, level.domain().center_of(cell)) * strain_rate * strain_rate;
    });
  }
  return sum_over_ranks(*flow.execution.ranks, {&sum, 1}).front() / double(volume(flow.domain.cells));
}

}  // namespace ostro
