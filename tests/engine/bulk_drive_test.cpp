// A bulk velocity is held fast and exactly, with the same bits however a case is computed.
#include <fmt/format.h>
#include <gtest/gtest.h>

#include "tests/engine/outcome.hpp"
#include "tests/support/thread_ranks.hpp"

namespace ostro::testing {
namespace {

/// Returns a channel with a ball in it and an oblique drive, or in 2D a straight one.
Case held_case(unsigned seed) {
  const std::vector<Numerics> schemes = built_schemes();
  const Numerics& scheme = schemes[seed * std::size_t{5} % schemes.size()];
  const bool is_flat = scheme.lattice == "D2Q9";
  Case flow = closed_box(is_flat ? 2 : 3, {20, 14, is_flat ? 1 : 12}, 0.7);
  flow.numerics.lattice = scheme.lattice;
  flow.numerics.collision = scheme.collision;
  flow.numerics.precision = scheme.precision;
  make_periodic(flow, 0);
  if (!is_flat) make_periodic(flow, 2);
  const Vec3 center{8.3, 6.6, is_flat ? 0 : 5.2};
  flow.bodies = {{.name = "ball", .shape = Sphere{center, 3.1}, .center = center}};
  flow.bulk_velocity = {0.02, 0, is_flat ? 0 : -0.01};
  flow.developed_start = seed % 2 == 0;
  return flow;
}

void compare_held_flows(Backend backend) {
  for (unsigned seed = 0; seed < seed_count(4); ++seed) {
    Case flow = held_case(seed);
    Dice dice(seed);
    flow.execution = plainest();
    Simulation plain(flow);
    plain.advance(260);
    const auto expect_as_plain = [&](Simulation& other) {
      other.advance(260 - other.step());
      EXPECT_EQ(other.state_hash(), plain.state_hash());
      EXPECT_EQ(other.driving_acceleration(), plain.driving_acceleration());
      EXPECT_EQ(other.driving_impulse(), plain.driving_impulse());
    };

    flow.execution = random_execution(dice, flow.domain, backend);
    SCOPED_TRACE(fmt::format("seed {}: {}", seed, describe(flow, flow.execution)));
    Simulation split(flow), resumed(flow);
    split.advance(7);
    split.bulk_speed();
    split.advance(seed % 2 == 0 ? 233 : 124);
    load_saved_state(resumed, saved_state(split));
    expect_as_plain(split);
    expect_as_plain(resumed);

    const std::string hash = plain.state_hash();
    test::ThreadRanks::run(2, [&](Ranks& ranks) {
      Case shared = flow;
      shared.execution = {.backend = backend, .threads = 1, .ranks = &ranks};
      Simulation simulation(shared);
      simulation.advance(260);
      EXPECT_EQ(simulation.state_hash(), hash);
    });
  }
}

TEST(BulkDrive, GivesTheSameBitsOnEverySplitAndAfterARestart) { compare_held_flows(Backend::cpu); }

TEST(GpuBulkDrive, GivesTheBitsOfTheCpu) {
  if (const std::string reason = why_no_gpu(); !reason.empty()) GTEST_SKIP() << reason;
  compare_held_flows(Backend::cuda);
}

// Between a resting wall and one of speed W, the mean speed U needs the force 12 nu (U - W / 2) / H^2.
TEST(BulkDrive, FindsPoiseuillesForceFromRestAtAnyViscosity) {
  for (const auto& [height, tau, wall] :
       {std::tuple{4, 1.0, 0.0}, {24, 1.0, 0.0}, {24, 0.6, 0.0}, {8, 1.0, -0.1}, {24, 0.8, 0.06}}) {
    SCOPED_TRACE(fmt::format("height {}, tau {}, wall {}", height, tau, wall));
    Case flow = closed_box(2, {4, height, 1}, tau);
    make_periodic(flow, 0);
    flow.faces[3].velocity[0] = wall;
    flow.bulk_velocity = {0.01, 0, 0};
    Simulation simulation(flow);
    simulation.advance(6000);
    EXPECT_NEAR(simulation.bulk_speed(), 0.01, 1e-6);
    // The cells' centres sample the parabola, which makes its mean higher by 1 / (2 H^2).
    const double exact = 12 * flow.viscosity * (0.01 - wall / 2) / (height * height + 0.5);
    EXPECT_NEAR(simulation.driving_acceleration() / exact, 1, 1e-3);
  }
}

TEST(BulkDrive, ItsImpulseIsTheSumOverAllSteps) {
  Simulation simulation(held_case(1));
  double sum = 0;
  for (int step = 0; step < 300; ++step) {
    simulation.advance(1);
    sum += simulation.driving_acceleration();
  }
  EXPECT_NEAR(simulation.driving_impulse() / sum, 1, 1e-12);
}

}  // namespace
}  // namespace ostro::testing
