// Heat and species beside bodies that move.
#include <gtest/gtest.h>

#include "solver/transport/transport.hpp"
#include "tests/engine/outcome.hpp"

namespace ostro::testing {
namespace {

Body moving_bar(Vec3 center, double width, double height, const Motion& motion) {
  const Vec3 right{width / 2, 0, 0}, up{0, height / 2, 0};
  const Polygon outline{{center - right - up, center + right - up, center + right + up, center - right + up}};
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

// The bar takes a fifth of the box.
void stir_with_a_fat_bar(Backend backend) {
  Case flow = closed_box(2, {24, 24, 1}, 0.65);
  flow.execution.backend = backend;
  flow.heat = {.fluid = {0.05, 1, 1}, .initial = 300, .reference = 300};
  flow.species = {{"dye", 0.05, 0, {"x < 4 ? 1 : 0", {}}}, {"uniform", 0, 0, 0.7}};
  flow.bodies = {moving_bar({12, 12, 0}, 14, 8, {.spin = {0, 0, 0.006}})};
  flow.bodies[0].power = 0.1;
  Simulation simulation(flow);
  const double volume = simulation.scalar_figures()[1].fluid.volume;
  EXPECT_NEAR(volume / (24 * 24 - 14 * 8), 1, 0.005);
  simulation.advance(6000);
  const std::vector<ScalarFigures> figures = simulation.scalar_figures();
  EXPECT_NEAR(figures[0].fluid.mean, 300 + 6000 * 0.1 / volume, 1e-5);
  for (const double value : {figures[1].fluid.least, figures[1].fluid.greatest})
    EXPECT_NEAR(value, 4 * 24 / volume, 1e-3);
  for (const double value : {figures[2].fluid.least, figures[2].fluid.greatest})
    EXPECT_NEAR(value, 0.7, 1e-12);
}

TEST(MovingScalars, AFatStirrerHoldsNoDyeAndGivesItsPowerToTheFluid) { stir_with_a_fat_bar(Backend::cpu); }

TEST(GpuMovingScalars, AFatStirrerHoldsNoDyeAndGivesItsPowerToTheFluid) {
  if (const std::string reason = why_no_gpu(); !reason.empty()) GTEST_SKIP() << reason;
  stir_with_a_fat_bar(Backend::cuda);
}

// Two blades float along with the fluid for 50 cells, and hold a dye between them that would have mixed.
TEST(MovingScalars, NothingPassesThroughAThinBlade) {
  Case flow = closed_box(2, {32, 16, 1});
  for (const int axis : {0, 1}) make_periodic(flow, axis);
  flow.initial_velocity[0] = 0.05;
  flow.species = {{"dye", 0.03, 0, {"abs(x - 16) < 8 ? 1 : 0", {}}}};
  for (const double x : {8, 24})
    flow.bodies.push_back(moving_bar({x, 8, 0}, 0.2, 24, {.velocity = {0.05, 0, 0}}));
  Simulation simulation(flow);
  simulation.advance(1000);
  const ScalarSpread dye = simulation.scalar_figures()[0].fluid;
  EXPECT_NEAR(dye.mean, 0.5, 1e-6);
  EXPECT_NEAR(dye.variance, 0.25, 1e-5);
}

}  // namespace
}  // namespace ostro::testing
