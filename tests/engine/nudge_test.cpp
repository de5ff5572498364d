// The nudge that breaks symmetry gives the same bits however a case is computed.
#include <fmt/format.h>
#include <gtest/gtest.h>

#include "tests/engine/outcome.hpp"
#include "tests/support/thread_ranks.hpp"

namespace ostro::testing {
namespace {

/// Returns a ball in a stream at Re 60, or a forced flow between walls that has no obstacle to put an eddy
/// behind.
Case nudged_case(unsigned seed) {
  // Seeds take 2D and 3D in turn, if the build has both, and spread over the schemes.
  std::vector<Numerics> schemes = built_schemes();
  const auto is_passed_over = [&](const Numerics& scheme) {
    return (scheme.lattice == "D2Q9") != (seed % 2 == 0);
  };
  if (!std::ranges::all_of(schemes, is_passed_over)) std::erase_if(schemes, is_passed_over);
  const Numerics& scheme = schemes[seed / 2 * std::size_t{7} % schemes.size()];
  const int dimensions = scheme.lattice == "D2Q9" ? 2 : 3;
  Case flow{.domain = {dimensions, {40, 18, dimensions == 3 ? 16 : 1}, {}, 1, {true, false, dimensions == 3}},
            .viscosity = 0.01,
            .reference = {.velocity = 0.1, .length = 6}};
  flow.numerics = scheme;
  flow.numerics.time_step = 1;
  flow.faces[2].type = flow.faces[3].type = BoundaryType::wall;
  flow.initial_velocity[0] = 0.03;
  flow.acceleration[0] = 1e-5;
  const Vec3 center{12, 9, dimensions == 3 ? 8.0 : 0.0};
  flow.bodies = {seed % 4 < 2 ? Body{"ball", Sphere{center, 3}}
                              : Body{"duct", Box{{-5, 1, -5}, {45, 17, dimensions == 3 ? 25.0 : 5.0}}, true}};
  flow.may_nudge = true;
  return flow;
}

std::string hash_after_nudge(Case flow, const Execution& execution, int first_leg) {
  flow.execution = execution;
  Simulation simulation(flow);
  simulation.advance(first_leg);
  simulation.advance(200 - first_leg);
  return simulation.state_hash();
}

void compare_nudges(Backend backend) {
  for (unsigned seed = 0; seed < 8; ++seed) {
    Case flow = nudged_case(seed);
    Dice dice(seed);
    const std::string expected = hash_after_nudge(flow, plainest(), 192);
    const Execution execution = random_execution(dice, flow.domain, backend);
    SCOPED_TRACE(fmt::format("seed {}: {}", seed, describe(flow, execution)));
    EXPECT_EQ(hash_after_nudge(flow, execution, 7), expected);
    test::ThreadRanks::run(2, [&](Ranks& ranks) {
      EXPECT_EQ(hash_after_nudge(flow, {.backend = backend, .threads = 1, .ranks = &ranks}, 193), expected);
    });
    flow.may_nudge = false;
    EXPECT_NE(hash_after_nudge(flow, plainest(), 7), expected);
  }
}

TEST(Nudge, GivesTheSameBitsOnEverySplit) { compare_nudges(Backend::cpu); }

TEST(GpuNudge, GivesTheBitsOfTheCpu) {
  if (const std::string reason = why_no_gpu(); !reason.empty()) GTEST_SKIP() << reason;
  compare_nudges(Backend::cuda);
}

}  // namespace
}  // namespace ostro::testing
