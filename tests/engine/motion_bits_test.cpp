// Moving bodies give the same bits however they are computed.
#include <fmt/format.h>
#include <gtest/gtest.h>

#include "tests/engine/refined_case.hpp"

namespace ostro::testing {
namespace {

/// The bodies may overlap each other, resting bodies, faces and interfaces.
Case random_case_with_motion(unsigned seed) {
  Case flow = random_refined_case(seed);
  if (seed % 3 != 0) flow.refine.clear();
  Dice dice(seed);
  const Domain& domain = flow.domain;
  for (int count = dice.between(1, 2); count > 0; --count) {
    Body body{.name = fmt::format("mover{}", count), .motion = Motion{}};
    Vec3 half;
    for (int axis = 0; axis < domain.dimensions; ++axis) {
      body.center[axis] = dice.real(0, domain.cells[axis]);
      half[axis] = std::min(dice.real(0.2, 5), 0.3 * domain.cells[axis]);
      body.motion->velocity[axis] = dice.real(-0.04, 0.04);
    }
    body.shape = dice.one_in(2) ? Shape(Sphere{body.center, half.y + 0.5})
                                : Box{body.center - half, body.center + half};
    body.motion->spin = {domain.dimensions == 3 ? 0.004 : 0, 0, dice.real(-0.01, 0.01)};
    flow.bodies.push_back(body);
  }
  return flow;
}

void compare_motions(Backend backend, unsigned seeds) {
  for (unsigned seed = 0; seed < seed_count(seeds); ++seed)
    expect_same_on_ranks_and_after_restart(random_case_with_motion(seed), seed, backend);
}

TEST(MotionBits, AreTheSameForEveryExecutionAndAfterARestart) { compare_motions(Backend::cpu, 8); }

TEST(GpuMotionBits, AreThoseOfTheCpu) {
  if (const std::string reason = why_no_gpu(); !reason.empty()) GTEST_SKIP() << reason;
  compare_motions(Backend::cuda, 60);
}

}  // namespace
}  // namespace ostro::testing
