// Heat and species beside bodies that move.
#include <gtest/gtest.h>

#include "geometry/placement.hpp"
#include "solver/transport/transport.hpp"
#include "tests/engine/outcome.hpp"

namespace ostro::testing {
namespace {

Body moving_bar(Vec3 center, double length, double thickness, double degrees, const Motion& motion) {
  const double x = length / 2, y = thickness / 2;
  Polygon outline{{{-x, -y, 0}, {x, -y, 0}, {x, y, 0}, {-x, y, 0}}};
  place(outline.points, {.degrees = degrees, .translation = center});
  return {.name = "bar", .shape = outline, .center = center, .motion = motion};
}

// The stream and the towing start at once, and differ only in their frames.
TEST(MovingScalars, ATowedCylinderHasTheSmoothHeatFlowOfOneInAStream) {
  constexpr double speed = 0.05, viscosity = speed * 20 / 40;
  Case stream = closed_box(2, {140, 64, 1}, 0.5 + 3 * viscosity);
  for (const int axis : {0, 1}) make_periodic(stream, axis);
  stream.heat = {.fluid = {viscosity / 0.7, 1, 1}, .initial = 300, .reference = 300};
  stream.bodies = {{.name = "rod", .shape = Sphere{{30.3, 32, 0}, 10}, .center = {30.3, 32, 0}}};
  stream.bodies[0].scalars.temperature = 301;
  Case towed = stream;
  stream.initial_velocity[0] = speed;
  towed.bodies[0].motion = {.velocity = {-speed, 0, 0}};
  Simulation resting(stream), moving(towed);
  for (const int steps : {1200, 7, 7, 7, 7, 7}) {
    resting.advance(steps), moving.advance(steps);
    EXPECT_NEAR(moving.transport()->ledger(0).boundaries[0].into_fluid /
                    resting.transport()->ledger(0).boundaries[0].into_fluid,
                1, 0.025);
  }
}

// The bar takes a sixth of the box. Its power and the source warm only the fluid.
void stir_with_a_fat_bar(Backend backend) {
  Case flow = closed_box(2, {32, 32, 1}, 0.65);
  flow.execution.backend = backend;
  flow.heat = {.fluid = {0.05, 1, 1}, .initial = 300, .reference = 300};
  flow.heat->source = 1e-4;
  flow.species = {{"dye", 0.03, 0, {"x < 16 ? 1 : 0", {}}}, {"uniform", 0, 0, 0.7}};
  flow.bodies = {moving_bar({16, 16, 0}, 18, 10, 0, {.spin = {0, 0, 0.005}})};
  flow.bodies[0].power = 0.1;
  Simulation simulation(flow);
  const double volume = simulation.scalar_figures()[1].fluid.volume;
  EXPECT_NEAR(volume / (32 * 32 - 18 * 10), 1, 0.004);
  simulation.advance(24'000);
  const std::vector<ScalarFigures> figures = simulation.scalar_figures();
  EXPECT_NEAR(figures[0].fluid.mean, 300 + 24'000 * (1e-4 + 0.1 / volume), 1e-4);
  for (const double value : {figures[1].fluid.least, figures[1].fluid.greatest})
    EXPECT_NEAR(value, 0.5, 1e-3);
  for (const double value : {figures[2].fluid.least, figures[2].fluid.greatest})
    EXPECT_NEAR(value, 0.7, 1e-12);
}

TEST(MovingScalars, AFatStirrerHoldsNoDyeAndGivesItsPowerToTheFluid) { stir_with_a_fat_bar(Backend::cpu); }

TEST(GpuMovingScalars, AFatStirrerHoldsNoDyeAndGivesItsPowerToTheFluid) {
  if (const std::string reason = why_no_gpu(); !reason.empty()) GTEST_SKIP() << reason;
  stir_with_a_fat_bar(Backend::cuda);
}

// The blade halves a box, and swings through 8 cells at its ends. Without it the dye would have mixed.
TEST(MovingScalars, NothingDiffusesThroughAThinBlade) {
  Case flow = closed_box(2, {32, 32, 1});
  flow.species = {{"dye", 0.1, 0, {"y < 16 ? 1 : 0", {}}}};
  flow.bodies = {moving_bar({16, 16, 0}, 50, 0.2, 0, {})};
  flow.bodies[0].motion->angle[2].formula = {"0.25 * sin(2 * pi * t / 1000)", {}};
  Simulation simulation(flow);
  simulation.advance(3000);
  const ScalarSpread dye = simulation.scalar_figures()[0].fluid;
  EXPECT_NEAR(dye.mean, 0.5, 1e-6);
  EXPECT_NEAR(dye.variance, 0.25, 1e-5);
}

}  // namespace
}  // namespace ostro::testing
