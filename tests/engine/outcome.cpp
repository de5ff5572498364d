#include "tests/engine/outcome.hpp"

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>

#include "tests/support/thread_ranks.hpp"

namespace ostro::testing {

void advance_unevenly(Simulation& simulation, int steps, Dice& dice, bool measure, Outcome& outcome) {
  const auto note = [&](Vec3 v) { outcome.readings.insert(outcome.readings.end(), {v.x, v.y, v.z}); };
  while (steps > 0) {
    const int stride = measure ? dice.between(1, steps) : steps;
    simulation.advance(stride, [&](const StepRecord& record) {
      for (const BodyLoad& load : record.loads) {
        note(load.force);
        note(load.torque);
      }
      for (const auto& probe : record.probes) note(probe.at(0).velocity + Vec3{probe[0].pressure, 0, 0});
    });
    steps -= stride;
    if (measure) {
      simulation.totals();
      simulation.field<float>({simulation.shares()[simulation.flow().execution.ranks->rank()]});
    }
  }
}

static void read_scalars(Simulation& simulation, std::vector<double>& readings) {
  for (const ScalarFigures& scalar : simulation.scalar_figures()) {
    const ScalarSpread& fluid = scalar.fluid;
    readings.insert(readings.end(), {fluid.mean, fluid.variance, fluid.bulk, fluid.place_of_greatest.y});
    for (const ScalarSpread& body : scalar.bodies) readings.push_back(body.mean);
  }
  for (const ProbeScalars& probe : simulation.scalar_probes())
    std::ranges::copy(probe.front(), std::back_inserter(readings));
  simulation.add_to_averages();
  const Region thinned{{{}, simulation.flow().domain.cells}, {2, 3, 2}};
  for (const std::string& name : scalar_names(simulation.flow())) {
    std::ranges::copy(simulation.gather_field<double>("mean_" + name, thinned, Filter::binomial3).values,
                      std::back_inserter(readings));
  }
}

void finish(Simulation& simulation, Outcome& outcome) {
  if (has_scalars(simulation.flow())) read_scalars(simulation, outcome.readings);
  for (const PortFlow& port : simulation.ports()) {
    outcome.readings.push_back(port.flow_rate);
    outcome.port_pressures.push_back(port.pressure);
  }
  for (const auto& probe : simulation.probes()) outcome.readings.push_back(probe.at(0).velocity.x);
  outcome.hash = simulation.state_hash();
  outcome.totals = simulation.totals();
}

Outcome outcome_of(Case flow, const Execution& execution, Dice& dice, bool measure) {
  flow.execution = execution;
  Simulation simulation(flow);
  Outcome outcome;
  advance_unevenly(simulation, compared_steps, dice, measure, outcome);
  finish(simulation, outcome);
  return outcome;
}

Execution plainest() {
  return {.backend = Backend::cpu, .threads = 1, .steps_per_pass = 1, .storage = Storage::dense};
}

Execution random_execution(Dice& dice, const Domain& domain, Backend backend) {
  Execution execution{.backend = backend, .threads = dice.between(1, 3), .storage = Storage::dense};
  execution.steps_per_pass = dice.between(1, domain.dimensions == 2 ? 8 : 4);
  execution.window_shape = dice.between(1, 100);
  if (dice.one_in(6)) execution.storage = Storage::sparse;
  const bool split = dice.one_in(2);
  for (int axis = 0; split && axis < domain.dimensions; ++axis)
    execution.blocks[axis] = dice.between(1, std::min(3, domain.cells[axis]));
  return execution;
}

std::string describe(const Case& flow, const Execution& how) {
  const Int3 cells = flow.domain.cells;
  return fmt::format("{} {} {}, {}x{}x{} cells, {}x{}x{} blocks, depth {}, shape {}, storage {}",
                     flow.numerics.lattice, flow.numerics.collision, flow.numerics.precision, cells.x,
                     cells.y, cells.z, how.blocks.x, how.blocks.y, how.blocks.z, how.steps_per_pass,
                     how.window_shape, int(how.storage));
}

void expect_same(const Outcome& expected, const Outcome& found) {
  ASSERT_LT(expected.totals.max_speed, 0.3);
  ASSERT_EQ(expected.hash, found.hash);
  // A probe in a solid reads NaN.
  const auto are_same = [](double a, double b) { return a == b || (std::isnan(a) && std::isnan(b)); };
  EXPECT_TRUE(std::ranges::equal(expected.readings, found.readings, are_same));
  for (std::size_t port = 0; port < expected.port_pressures.size(); ++port)
    EXPECT_NEAR(expected.port_pressures[port], found.port_pressures[port], 1e-13);
  EXPECT_EQ(expected.totals.max_speed, found.totals.max_speed);
  EXPECT_NEAR(expected.totals.kinetic_energy, found.totals.kinetic_energy,
              1e-10 * expected.totals.kinetic_energy);
  EXPECT_NEAR(expected.totals.enstrophy, found.totals.enstrophy, 1e-10 * expected.totals.enstrophy);
}

unsigned seed_count(unsigned usual) {
  const char* asked = std::getenv("OSTRO_TEST_SEEDS");
  return asked != nullptr ? unsigned(std::stoul(asked)) : usual;
}

std::vector<std::byte> saved_state(Simulation& simulation) {
  std::vector<std::byte> state;
  simulation.save_state(
      [&](std::span<const std::byte> bytes) { state.insert(state.end(), bytes.begin(), bytes.end()); });
  return state;
}

void load_saved_state(Simulation& simulation, std::span<const std::byte> state) {
  simulation.load_state([&](std::span<std::byte> bytes) {
    std::copy_n(state.begin(), bytes.size(), bytes.begin());
    state = state.subspan(bytes.size());
  });
  EXPECT_TRUE(state.empty() || !simulation.flow().execution.ranks->is_first());
}

void expect_same_on_ranks_and_after_restart(Case flow, unsigned seed, Backend backend) {
  Dice dice(seed);
  const Execution execution = random_execution(dice, flow.domain, backend);
  const int count = std::min(dice.between(1, 3), flow.domain.cells.y * flow.domain.cells.z);
  const int before = dice.between(1, compared_steps - 1);
  SCOPED_TRACE(fmt::format("seed {}, {} ranks: {}", seed, count, describe(flow, execution)));
  const Outcome expected = outcome_of(flow, plainest(), dice, false);

  // Some ranks take the first steps, and a single one resumes from their state.
  Outcome found;
  std::vector<std::byte> state;
  test::ThreadRanks::run(count, [&](Ranks& ranks) {
    Case own = flow;
    own.execution = execution;
    own.execution.ranks = &ranks;
    if (count > 1) own.execution.threads = 1;
    Simulation simulation(own);
    Outcome outcome;
    Dice same_on_all(seed);
    advance_unevenly(simulation, before, same_on_all, true, outcome);
    simulation.scalar_figures();
    const std::vector<std::byte> saved = saved_state(simulation);
    if (ranks.is_first()) std::tie(found, state) = std::tie(outcome, saved);
  });
  flow.execution = random_execution(dice, flow.domain, backend);
  Simulation resumed(flow);
  load_saved_state(resumed, state);
  advance_unevenly(resumed, compared_steps - before, dice, true, found);
  finish(resumed, found);
  expect_same(expected, found);
}

}  // namespace ostro::testing
