// However a case is computed, it gives the same populations, forces and probe readings at every step.
#include <fmt/format.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>

#include "backend/cpu/machine.hpp"
#include "backend/registry.hpp"
#include "tests/engine/outcome.hpp"

namespace ostro::testing {
namespace {

void compare_executions(Backend backend, unsigned seeds) {
  for (unsigned seed = 0; seed < seed_count(seeds); ++seed) {
    const Case flow = random_case(seed);
    Dice dice(seed + 1000);
    const Outcome expected = outcome_of(flow, plainest(), dice, false);
    for (int trial = 0; trial < 3; ++trial) {
      const Execution execution = random_execution(dice, flow.domain, backend);
      SCOPED_TRACE(fmt::format("seed {}: {}", seed, describe(flow, execution)));
      expect_same(expected, outcome_of(flow, execution, dice, trial == 0));
    }
  }
}

void compare_restarts(Backend first, Backend second) {
  for (unsigned seed = 0; seed < seed_count(24); ++seed) {
    Case flow = random_case(seed + 500);
    Dice dice(seed);
    SCOPED_TRACE(fmt::format("seed {}", seed));
    const Outcome expected = outcome_of(flow, plainest(), dice, false);

    Outcome found;
    const int before = dice.between(1, compared_steps - 1);
    flow.execution = random_execution(dice, flow.domain, first);
    Simulation stopped(flow);
    advance_unevenly(stopped, before, dice, false, found);
    const std::vector<std::byte> state = saved_state(stopped);

    flow.execution = random_execution(dice, flow.domain, second);
    Simulation resumed(flow);
    load_saved_state(resumed, state);
    advance_unevenly(resumed, compared_steps - before, dice, false, found);
    finish(resumed, found);
    expect_same(expected, found);
  }
}

TEST(SameBits, ForEveryDepthSplitStorageAndThreadCount) { compare_executions(Backend::cpu, 84); }

TEST(SameBits, AcrossTheFilterOfAClosedDomain) {
  const bool has_gpu = why_no_gpu().empty();
  for (const Numerics& scheme : built_schemes()) {
    if (scheme.lattice != "D2Q9" || scheme.collision != "trt") continue;
    Case flow = closed_box(2, {30, 22, 1}, 0.6);
    flow.numerics.precision = scheme.precision;
    flow.bodies.push_back({.name = "rotor",
                           .shape = Sphere{{13.2, 10.6, 0}, 5.3},
                           .center = {13.2, 10.6, 0},
                           .spin = {0, 0, 0.005}});
    const auto hash_with = [&](const Execution& execution, int first) {
      flow.execution = execution;
      Simulation simulation(flow);
      simulation.advance(first);
      simulation.advance(1930 - first);
      return simulation.state_hash();
    };
    Dice dice(3);
    const std::string expected = hash_with(plainest(), 0);
    for (const int first : {1000, 1919, 1920})
      EXPECT_EQ(hash_with(random_execution(dice, flow.domain, has_gpu ? Backend::cuda : Backend::cpu), first),
                expected)
          << first;
  }
}

TEST(SameBits, AfterARestart) { compare_restarts(Backend::cpu, Backend::cpu); }

TEST(SameBits, ForEveryInstructionSet) {
  for (unsigned seed = 0; seed < seed_count(24); ++seed) {
    const Case flow = random_case(seed + 200);
    Dice dice(seed);
    const Outcome expected = outcome_of(flow, plainest(), dice, false);
    for (const std::string& target : cpu::supported_targets()) {
      const auto serves = [&](const KernelSet& set) {
        return set.target == target && set.lattice == flow.numerics.lattice;
      };
      if (std::ranges::none_of(kernel_sets(), serves)) continue;
      const Execution execution = random_execution(dice, flow.domain, Backend::cpu);
      SCOPED_TRACE(fmt::format("seed {} on {}: {}", seed, target, describe(flow, execution)));
      setenv("OSTRO_CPU_TARGET", target.c_str(), 1);
      const Outcome found = outcome_of(flow, execution, dice, false);
      unsetenv("OSTRO_CPU_TARGET");
      expect_same(expected, found);
    }
  }
}

TEST(SameBits, WhenTheWindowIsChosenAutomatically) {
  for (unsigned seed = 0; seed < 12; ++seed) {
    const Case flow = random_case(seed + 300);
    Dice dice(seed);
    expect_same(outcome_of(flow, plainest(), dice, false), outcome_of(flow, {}, dice, true));
  }
}

TEST(SameBits, ForAGridLargerThanTheCache) {
  for (const int dimensions : {2, 3}) {
    Case flow = closed_box(dimensions, dimensions == 2 ? Int3{1200, 1000, 1} : Int3{592, 40, 30});
    make_periodic(flow, 0);
    stir(flow, 0.01);
    Dice dice(0);
    expect_same(
        outcome_of(flow, plainest(), dice, false),
        outcome_of(flow, {.backend = Backend::cpu, .steps_per_pass = 3, .window_shape = 1}, dice, false));
  }
}

TEST(SameBits, TheHashSeesOneCell) {
  Case flow = closed_box(2, {40, 30, 1});
  const std::string at_rest = Simulation(flow).state_hash();
  flow.initial_pressure = Expression("abs(x - 7.5) + abs(y - 3.5) < 0.1 ? 1e-9 : 0", {});
  const std::string here = Simulation(flow).state_hash();
  flow.initial_pressure = Expression("abs(x - 8.5) + abs(y - 3.5) < 0.1 ? 1e-9 : 0", {});
  EXPECT_NE(at_rest, here);
  EXPECT_NE(Simulation(flow).state_hash(), here);
}

class Gpu : public ::testing::Test {
  void SetUp() override {
    if (const std::string reason = why_no_gpu(); !reason.empty()) GTEST_SKIP() << reason;
  }
};

TEST_F(Gpu, GivesTheCpusBitsForEveryDepthSplitAndStorage) { compare_executions(Backend::cuda, 240); }

TEST_F(Gpu, ResumesFromTheCpuAndBack) {
  compare_restarts(Backend::cpu, Backend::cuda);
  compare_restarts(Backend::cuda, Backend::cpu);
}

TEST_F(Gpu, GivesTheCpusBitsWhenItReplaysGraphs) {
  for (unsigned seed = 0; seed < seed_count(24); ++seed) {
    Case flow = random_case(seed + 700);
    Dice dice(seed);
    Outcome outcomes[2];
    for (const Backend backend : {Backend::cpu, Backend::cuda}) {
      flow.execution = backend == Backend::cpu ? plainest() : random_execution(dice, flow.domain, backend);
      Simulation simulation(flow);
      Outcome& outcome = outcomes[backend == Backend::cpu ? 0 : 1];
      for (int batch = 0; batch < 7; ++batch) advance_unevenly(simulation, 17, dice, false, outcome);
      finish(simulation, outcome);
    }
    SCOPED_TRACE(fmt::format("seed {}: {}", seed, describe(flow, flow.execution)));
    expect_same(outcomes[0], outcomes[1]);
  }
}

TEST_F(Gpu, TakesMoreThan65535Rows) {
  for (const Int3 cells : {Int3{5, 70001, 1}, Int3{5, 70001, 2}, Int3{5, 2, 70001}}) {
    Case flow = closed_box(cells.z > 1 ? 3 : 2, cells);
    stir(flow, 0.01);
    Dice dice(0);
    const Outcome expected = outcome_of(flow, plainest(), dice, false);
    for (const int depth : {1, 2}) {
      expect_same(expected,
                  outcome_of(flow, {.backend = Backend::cuda, .steps_per_pass = depth, .window_shape = 1},
                             dice, false));
    }
  }
}

}  // namespace
}  // namespace ostro::testing
