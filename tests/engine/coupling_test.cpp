// Buoyancy drives the flow that theory gives, with the same bits everywhere, and a steady flow that does not
// feel its scalars is frozen.
#include <fmt/format.h>
#include <gtest/gtest.h>

#include "tests/engine/refined_case.hpp"
#include "tests/support/thread_ranks.hpp"

namespace ostro::testing {
namespace {

Case with_buoyancy(Case flow, const std::string& excess, Vec3 gravity) {
  flow.heat = {.fluid = {flow.viscosity, 1, 1},
               .expansion = 1,
               .gravity = gravity,
               .initial = Expression("300 + " + excess, {}),
               .reference = 300};
  return flow;
}

/// The fluid rises at the hot wall and sinks at the cold one, with a cubic profile.
double error_in_slot(const Numerics& scheme, bool is_refined) {
  constexpr double width = 16, peak = 0.02;
  const int dimensions = scheme.lattice == "D2Q9" ? 2 : 3;
  Case flow = closed_box(dimensions, {16, 4, dimensions == 2 ? 1 : 4}, 0.8);
  for (int axis = 1; axis < dimensions; ++axis) make_periodic(flow, axis);
  std::tie(flow.numerics.lattice, flow.numerics.collision, flow.numerics.precision) =
      std::tie(scheme.lattice, scheme.collision, scheme.precision);
  flow.faces[0].scalars.temperature = 300.5;
  flow.faces[1].scalars.temperature = 299.5;
  if (is_refined) refine_box(flow, {}, {4, 4, 4});
  const double scale = 6 * std::sqrt(3.0) * peak;
  Simulation simulation(
      with_buoyancy(flow, "0.5 - x / 16", {0, -12 * flow.viscosity * scale / (width * width), 0}));
  simulation.advance(480);
  return largest_error(simulation,
                       [&](Vec3 position) {
                         const double x = position.x / width;
                         return Vec3{0, scale * x * (1 - x) * (1 - 2 * x), 0};
                       }) /
         peak;
}

TEST(Buoyancy, DrivesTheExactFlowInAHeatedSlot) {
  for (const Numerics& scheme : built_schemes()) {
    SCOPED_TRACE(fmt::format("{} {} {}", scheme.lattice, scheme.collision, scheme.precision));
    // The walls of some collisions slip by a few hundredths of a cell.
    EXPECT_LT(error_in_slot(scheme, false), 0.05);
    if (scheme.lattice == "D2Q9") {
      EXPECT_LT(error_in_slot(scheme, true), 0.05);
    }
  }
}

// The walls bear the buoyancy of a warm box at rest. Half of it would show as a speed of 5e-5.
TEST(Buoyancy, LeavesNoHalfForceInWhatIsMeasured) {
  Case flow = closed_box(2, {8, 8, 1});
  flow.numerics.precision = "fp64";
  flow.probes = {{.name = "middle", .points = {{4.2, 3.7, 0}}, .every_step = true}};
  Simulation simulation(with_buoyancy(flow, "1", {0, -1e-4, 0}));
  EXPECT_LT(simulation.totals().max_speed, 1e-12);
  simulation.advance(1200);
  simulation.advance(10,
                     [](const StepRecord& record) { EXPECT_LT(norm(record.probes[0][0].velocity), 1e-9); });
  EXPECT_LT(simulation.totals().max_speed, 1e-9);
  EXPECT_LT(norm(simulation.probes()[0][0].velocity), 1e-9);
}

void compare_buoyant_runs(Backend backend, unsigned seeds) {
  for (unsigned seed = 0; seed < seed_count(seeds); ++seed) {
    const Case flow = with_buoyancy(seed % 4 == 3 ? random_refined_case(seed) : random_case(5 * seed + 1),
                                    "sin(0.4 * x + 0.3 * y + 0.5 * z)", {1e-4, -2e-4, 0});
    Dice dice(seed);
    const Outcome expected = outcome_of(flow, plainest(), dice, false);
    Execution execution = random_execution(dice, flow.domain, backend);
    execution.threads = 1;
    test::ThreadRanks::run(std::min(1 + int(seed % 3), flow.domain.cells.y), [&, execution](Ranks& ranks) {
      SCOPED_TRACE(fmt::format("seed {}, {} ranks: {}", seed, ranks.count(), describe(flow, execution)));
      Execution own = execution;
      own.ranks = &ranks;
      Dice same_on_all(seed);
      const Outcome found = outcome_of(flow, own, same_on_all, seed % 2 == 0);
      // Only the first rank gathers the fields.
      if (ranks.is_first()) expect_same(expected, found);
    });
  }
}

TEST(Buoyancy, GivesTheSameBitsOnAnyExecution) { compare_buoyant_runs(Backend::cpu, 6); }

TEST(GpuBuoyancy, GivesTheBitsOfTheCpu) {
  if (const std::string reason = why_no_gpu(); !reason.empty()) GTEST_SKIP() << reason;
  compare_buoyant_runs(Backend::cuda, 20);
}

/// Dye enters one half of a channel with a post in it.
Case dyed_channel() {
  Case flow = closed_box(2, {48, 16, 1}, 0.65);
  flow.species = {{.name = "dye", .diffusivity = 0.01}};
  flow.faces[0] = {.type = BoundaryType::velocity, .velocity = {0.02, 0, 0}};
  flow.faces[0].scalars.species = {Expression("y < 8 ? 1 : 0", {})};
  flow.faces[1] = {.type = BoundaryType::pressure};
  flow.bodies = {{.name = "post", .shape = Sphere{{14, 7.3, 0}, 3}}};
  flow.probes = {{.name = "wake", .points = {{25, 6, 0}}, .every_step = true}};
  return flow;
}

void expect_same_steady_flow(Simulation& frozen, Simulation& stepped) {
  const auto expect_near = [](const auto& found, const auto& expected) {
    const double largest = std::ranges::max(expected);
    for (std::size_t k = 0; k < expected.size(); ++k) ASSERT_NEAR(found[k], expected[k], 1e-4 * largest);
  };
  const Region all{{{}, frozen.flow().domain.cells}};
  for (const char* name : {"velocity", "dye"})
    expect_near(frozen.field<double>(name, all).values, stepped.field<double>(name, all).values);
  EXPECT_NEAR(frozen.loads()[0].force.x / stepped.loads()[0].force.x, 1, 1e-4);
}

TEST(FrozenFlow, CarriesDyeAsASteppedOneDoesAndThawsAtAChange) {
  Simulation frozen(dyed_channel()), stepped(dyed_channel());
  stepped.freeze_only_within(0);
  for (const double speed : {0.02, 0.03}) {
    for (Simulation* simulation : {&frozen, &stepped}) {
      Face inlet = simulation->flow().faces[0];
      inlet.velocity[0] = speed;
      simulation->set_face(0, inlet);
      EXPECT_FALSE(simulation->frozen_since());
      simulation->advance(12000);
    }
    ASSERT_TRUE(frozen.frozen_since());
    EXPECT_FALSE(stepped.frozen_since());
    expect_same_steady_flow(frozen, stepped);
  }
  EXPECT_GT(frozen.spared_steps(), 5000);
  frozen.advance(3, [&, step = frozen.step(), drag = frozen.loads()[0].force.x,
                     speed = frozen.probes()[0][0].velocity.x](const StepRecord& record) mutable {
    EXPECT_EQ(record.step, ++step);
    EXPECT_EQ(record.loads[0].force.x, drag);
    EXPECT_EQ(record.probes[0][0].velocity.x, speed);
  });
}

// In a closed domain the drag swings from step to step, and the frozen one must be the mean.
TEST(FrozenFlow, HoldsTheSteadyDragInAPeriodicDuct) {
  Case flow = dyed_channel();
  make_periodic(flow, 0);
  flow.bulk_velocity = Vec3{0.05, 0, 0};
  flow.initial_velocity[0] = 0.05;
  Simulation frozen(flow), stepped(flow);
  stepped.freeze_only_within(0);
  frozen.advance(9000);
  ASSERT_TRUE(frozen.frozen_since());
  stepped.advance(9000);
  double drag = 0;
  stepped.advance(2, [&](const StepRecord& record) { drag += record.loads[0].force.x / 2; });
  EXPECT_NEAR(frozen.loads()[0].force.x / drag, 1, 1e-4);
}

void compare_frozen_runs(Backend backend) {
  Simulation whole(dyed_channel());
  whole.advance(15001);
  ASSERT_TRUE(whole.frozen_since());
  Case flow = dyed_channel();
  flow.execution = {.backend = backend, .threads = 1, .blocks = {2, 1, 1}, .steps_per_pass = 2};
  std::vector<std::byte> state;
  for (const std::int64_t end : {*whole.frozen_since() - 301, *whole.frozen_since() + 7, whole.step()}) {
    Simulation part(flow);
    if (!state.empty()) load_saved_state(part, state);
    part.advance(end - part.step());
    state = saved_state(part);
    if (end < whole.step()) continue;
    EXPECT_EQ(part.frozen_since(), whole.frozen_since());
    EXPECT_EQ(part.state_hash(), whole.state_hash());
  }
}

TEST(FrozenFlow, GivesTheSameBitsOnBlocksAndAfterRestarts) { compare_frozen_runs(Backend::cpu); }

TEST(GpuFrozenFlow, GivesTheBitsOfTheCpu) {
  if (const std::string reason = why_no_gpu(); !reason.empty()) GTEST_SKIP() << reason;
  compare_frozen_runs(Backend::cuda);
}

TEST(FrozenFlow, IsOneAtRestButNoneThatIsStillToChange) {
  const auto frozen_since = [](Case flow, int steps) {
    flow.species = dyed_channel().species;
    Simulation simulation(flow);
    simulation.advance(steps);
    return simulation.frozen_since();
  };
  EXPECT_EQ(frozen_since(closed_box(2, {16, 16, 1}), 100), 24);

  Case late = dyed_channel();
  late.faces[0].velocity[0] = Expression("t < 30000 ? 0.02 : 0.03", {});
  EXPECT_FALSE(frozen_since(late, 12000));

  // It starts a thousandth short of its steady state, and closes in by a twentieth of that in these steps.
  Case slow = closed_box(2, {16, 64, 1}, 0.506);
  make_periodic(slow, 0);
  slow.numerics.precision = "fp64";
  slow.acceleration[0] = 8 * slow.viscosity * 0.02 / (64 * 64);
  slow.initial_velocity[0] = Expression("0.999 * 0.08 * y / 64 * (1 - y / 64)", {});
  EXPECT_FALSE(frozen_since(slow, 12000));
}

}  // namespace
}  // namespace ostro::testing
