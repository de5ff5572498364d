// Any number of ranks gives what one process gives. Here the ranks are threads; tests/ranks uses MPI.
#include <fmt/format.h>
#include <gtest/gtest.h>

#include "tests/engine/outcome.hpp"
#include "tests/support/thread_ranks.hpp"

namespace ostro::testing {
namespace {

using test::ThreadRanks;

int random_rank_count(Dice& dice, const Domain& domain) {
  return std::min(dice.between(2, 6), domain.cells.y * domain.cells.z);
}

Execution on_ranks(Execution execution, Ranks& ranks) {
  execution.ranks = &ranks;
  execution.threads = 1;
  return execution;
}

void compare_rank_counts(Backend backend, unsigned seeds) {
  for (unsigned seed = 0; seed < seed_count(seeds); ++seed) {
    const Case flow = random_case(seed + 2000);
    Dice dice(seed);
    const Outcome expected = outcome_of(flow, plainest(), dice, false);
    const Execution execution = random_execution(dice, flow.domain, backend);
    const int count = random_rank_count(dice, flow.domain);
    ThreadRanks::run(count, [&](Ranks& ranks) {
      SCOPED_TRACE(fmt::format("seed {}, {} ranks: {}", seed, count, describe(flow, execution)));
      Dice same_on_all(seed);
      expect_same(expected, outcome_of(flow, on_ranks(execution, ranks), same_on_all, seed % 2 == 0));
    });
  }
}

TEST(Ranks, GiveTheBitsOfOneProcess) { compare_rank_counts(Backend::cpu, 60); }

TEST(GpuRanks, GiveTheBitsOfOneProcess) {
  if (const std::string reason = why_no_gpu(); !reason.empty()) GTEST_SKIP() << reason;
  compare_rank_counts(Backend::cuda, 60);
}

TEST(Ranks, SaveWhatOneProcessSavesAndResumeOnAnotherCount) {
  for (unsigned seed = 0; seed < seed_count(20); ++seed) {
    const Case flow = random_case(seed + 2500);
    Dice dice(seed);
    SCOPED_TRACE(fmt::format("seed {}", seed));
    const auto start = [&](const Execution& execution) {
      Case own = flow;
      own.execution = execution;
      return Simulation(own);
    };
    Simulation single = start(plainest());
    single.advance(11);
    const std::vector<std::byte> expected = saved_state(single);
    single.advance(9);

    std::vector<std::byte> state;
    const Execution first = random_execution(dice, flow.domain, Backend::cpu);
    ThreadRanks::run(random_rank_count(dice, flow.domain), [&](Ranks& ranks) {
      Simulation simulation = start(on_ranks(first, ranks));
      simulation.advance(11);
      const std::vector<std::byte> saved = saved_state(simulation);
      if (ranks.is_first()) state = saved;
    });
    constexpr int after_density_sum = 16;  // That is a sum of doubles.
    ASSERT_EQ(state.size(), expected.size());
    EXPECT_TRUE(
        std::equal(state.begin() + after_density_sum, state.end(), expected.begin() + after_density_sum));

    const Execution second = random_execution(dice, flow.domain, Backend::cpu);
    const std::string hash = single.state_hash();
    const double change = single.velocity_change().change;
    ThreadRanks::run(random_rank_count(dice, flow.domain), [&](Ranks& ranks) {
      Simulation simulation = start(on_ranks(second, ranks));
      load_saved_state(simulation, state);
      simulation.advance(9);
      EXPECT_EQ(simulation.state_hash(), hash);
      EXPECT_NEAR(simulation.velocity_change().change, change, 1e-10 * change);
    });
  }
}

TEST(Ranks, SendWholeLayersStraightFromTheirBuffers) {
  for (const Storage storage : {Storage::dense, Storage::sparse}) {
    Case flow = closed_box(3, {112, 80, 54});
    flow.faces[2].type = BoundaryType::slip;
    flow.faces[3].type = BoundaryType::pressure;
    make_periodic(flow, 2);
    stir(flow, 0.01);
    flow.faces[1].type = BoundaryType::outflow;
    Dice dice(0);
    const Outcome expected = outcome_of(flow, plainest(), dice, false);
    ThreadRanks::run(storage == Storage::dense ? 3 : 2, [&](Ranks& ranks) {
      Dice same_on_all(0);
      const Execution execution{
          .backend = Backend::cpu, .steps_per_pass = 2, .storage = storage, .window_shape = 1};
      expect_same(expected, outcome_of(flow, on_ranks(execution, ranks), same_on_all, false));
    });
  }
}

TEST(Ranks, StepTheEdgesOfADeepPassFirst) {
  Case flow = closed_box(2, {48, 620, 1});
  flow.faces[0] = {.type = BoundaryType::velocity, .velocity = {0.01}};
  flow.faces[1].type = BoundaryType::outflow;
  flow.bodies.push_back({.name = "disc", .shape = Sphere{{20, 310.3, 0}, 9}, .center = {20, 310.3, 0}});
  make_periodic(flow, 1);
  stir(flow, 0.01);
  Dice dice(0);
  const Outcome expected = outcome_of(flow, plainest(), dice, false);
  for (const int depth : {2, 4}) {
    ThreadRanks::run(2, [&](Ranks& ranks) {
      Dice same_on_all(0);
      const Execution execution{.backend = Backend::cpu, .steps_per_pass = depth, .window_shape = 1};
      expect_same(expected, outcome_of(flow, on_ranks(execution, ranks), same_on_all, false));
    });
  }
}

TEST(Ranks, SampleEachOthersCells) {
  Case flow = closed_box(2, {20, 12, 1});
  flow.initial_pressure = Expression("1e-4 * (x + 20 * y)", {});
  ThreadRanks::run(3, [&](Ranks& ranks) {
    Case own = flow;
    own.execution = on_ranks(plainest(), ranks);
    Simulation simulation(own);
    const std::vector<Int3> cells{{ranks.rank(), 11, 0}, {3, 0, 0}, {4, 5 + ranks.rank(), 0}};
    const std::vector<FlowSample> samples = simulation.sample_held(cells);
    for (std::size_t k = 0; k < cells.size(); ++k)
      EXPECT_NEAR(samples[k].pressure, (*own.initial_pressure)(flow.domain.center_of(cells[k])), 1e-7);
  });
}

}  // namespace
}  // namespace ostro::testing
