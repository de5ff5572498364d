// All that must not depend on how a case is computed.
#pragma once

#include "solver/simulation.hpp"
#include "tests/engine/random_case.hpp"

namespace ostro::testing {

inline constexpr int compared_steps = 29;

struct Outcome {
  std::string hash;
  std::vector<double> readings;
  std::vector<double> port_pressures;  ///< These are sums of doubles, like the totals.
  FlowTotals totals;
};

/// Advances in uneven strides, and measures between them if `measure` is set.
void advance_unevenly(Simulation& simulation, int steps, Dice& dice, bool measure, Outcome& outcome);
void finish(Simulation& simulation, Outcome& outcome);
Outcome outcome_of(Case flow, const Execution& execution, Dice& dice, bool measure);
void expect_same(const Outcome& expected, const Outcome& found);
/// Holds random executions on the back end against the plainest one.
void expect_same_on_ranks_and_after_restart(Case flow, unsigned seed, Backend backend);

Execution plainest();
Execution random_execution(Dice& dice, const Domain& domain, Backend backend);
std::string describe(const Case& flow, const Execution& how);

std::vector<std::byte> saved_state(Simulation& simulation);
void load_saved_state(Simulation& simulation, std::span<const std::byte> state);

/// The environment variable OSTRO_TEST_SEEDS asks for more cases, or fewer.
unsigned seed_count(unsigned usual);

}  // namespace ostro::testing
