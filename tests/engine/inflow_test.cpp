// Turbulent inlets and far fields give the same bits however a case is computed.
#include <fmt/format.h>
#include <gtest/gtest.h>

#include <numbers>

#include "backend/grid/eddy_tasks.hpp"
#include "solver/physics/eddy_modes.hpp"
#include "tests/engine/outcome.hpp"
#include "tests/support/thread_ranks.hpp"

namespace ostro::testing {
namespace {

/// A random case with a turbulent inlet on x_min, and far fields in place of some other faces.
Case random_inflow(unsigned seed) {
  Case flow = random_case(seed + 7000);
  Dice dice(seed);
  const InletTurbulence turbulence{.intensity = 0.2, .length = dice.real(3, 8), .seed = seed};
  flow.domain.periodic.x = false;
  flow.bulk_velocity.reset();
  flow.faces[0] = {.type = BoundaryType::velocity, .velocity = {0.05, 0.01}, .turbulence = turbulence};
  if (dice.one_in(2)) flow.faces[0].velocity[0] = Expression("0.05 + 0.01 * sin(0.3 * y + 0.2 * t)", {});
  for (int face = 1; face < 2 * flow.domain.dimensions; ++face) {
    if (flow.domain.periodic[face / 2] || (face > 1 && dice.one_in(2))) continue;
    const char* along_y = dice.one_in(2)   ? "0.01"
                          : dice.one_in(2) ? "0.01 * cos(0.2 * x)"
                                           : "0.01 * cos(0.2 * x - 0.1 * t)";
    flow.faces[face] = {.type = BoundaryType::far_field, .velocity = {0.03, Expression(along_y, {})}};
  }
  for (Opening& opening : flow.openings) {
    if (opening.kind().is_inlet()) opening.turbulence = turbulence;
  }
  return flow;
}

/// Each case stops on several ranks, and resumes on one with another execution.
void compare_inflows(Backend backend) {
  for (unsigned seed = 0; seed < seed_count(8); ++seed) {
    Case flow = random_inflow(seed);
    Dice dice(seed);
    flow.execution = plainest();
    Simulation plain(flow);
    plain.advance(70);
    ASSERT_LT(plain.totals().max_speed, 0.3);

    flow.execution = random_execution(dice, flow.domain, backend);
    SCOPED_TRACE(fmt::format("seed {}: {}", seed, describe(flow, flow.execution)));
    const int before = dice.between(20, 60);
    std::vector<std::byte> state;
    test::ThreadRanks::run(std::min(dice.between(1, 3), flow.domain.cells.y * flow.domain.cells.z),
                           [&](Ranks& ranks) {
                             Case own = flow;
                             own.execution.ranks = &ranks;
                             own.execution.threads = 1;
                             Simulation stopped(own);
                             stopped.advance(before);
                             std::vector<std::byte> saved = saved_state(stopped);
                             if (ranks.is_first()) state = std::move(saved);
                           });
    flow.execution = random_execution(dice, flow.domain, backend);
    Simulation resumed(flow);
    load_saved_state(resumed, state);
    resumed.advance(70 - before);
    EXPECT_EQ(resumed.state_hash(), plain.state_hash());
  }
}

TEST(Inflow, HasTheSameBitsForAnySplitAndRestart) { compare_inflows(Backend::cpu); }

TEST(GpuInflow, HasTheBitsOfTheCpu) {
  if (const std::string reason = why_no_gpu(); !reason.empty()) GTEST_SKIP() << reason;
  compare_inflows(Backend::cuda);
}

TEST(Inflow, HasASineThatAgreesWithTheLibrarys) {
  for (int k = -2000; k <= 2000; ++k)
    EXPECT_NEAR(sine_of_turns(0.0137 * k), std::sin(2 * std::numbers::pi * 0.0137 * k), 1e-11);
}

TEST(Inflow, HasModesWithoutDivergenceThatRepeatAlongPeriodicAxes) {
  const std::vector<EddyMode> modes =
      make_eddy_modes({.length = 5, .width = 64, .periods = {0, 0, 24}, .direction = {1, 0, 0}});
  ASSERT_GT(modes.size(), 100U);
  for (const EddyMode& mode : modes) {
    EXPECT_GT(norm(mode.amplitude), 0);
    EXPECT_NEAR(dot(mode.waves, mode.amplitude), 0, 1e-15);
    EXPECT_NEAR(std::remainder(24 * mode.waves.z, 1), 0, 1e-12);
  }
}

}  // namespace
}  // namespace ostro::testing
