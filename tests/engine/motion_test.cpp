// Bodies that move on given paths, against theory and against the same body at rest in a stream.
#include <gtest/gtest.h>

#include <numbers>

#include "geometry/placement.hpp"
#include "tests/engine/refined_case.hpp"

namespace ostro::testing {
namespace {

using std::numbers::pi;

Body disc_at(Vec3 center, double radius) {
  return {.name = "disc", .shape = Sphere{center, radius}, .center = center};
}

Body slab_at(Vec3 center, double length, double thickness, double degrees) {
  Polygon outline{{{-length / 2, -thickness / 2, 0},
                   {length / 2, -thickness / 2, 0},
                   {length / 2, thickness / 2, 0},
                   {-length / 2, thickness / 2, 0}}};
  place(outline.points, {.degrees = degrees, .translation = center});
  return {.name = "slab", .shape = outline, .center = center, .motion = Motion{}};
}

std::vector<double> drag_history(const Case& flow, int skipped, int steps) {
  Simulation simulation(flow);
  simulation.advance(skipped);
  std::vector<double> drags;
  simulation.advance(steps, [&](const StepRecord& record) { drags.push_back(record.loads[0].force.x); });
  if (!any_boundary(flow, &BoundaryKind::is_port)) {
    EXPECT_LT(std::abs(simulation.totals().mass_drift), 1e-7);
  }
  return drags;
}

double mean_drag(std::span<const double> drags) {
  return std::accumulate(drags.begin(), drags.end(), 0.0) / double(drags.size());
}

// Both start within 1,000 steps. A uniform force on the fluid is the same as towing the body.
TEST(Motion, ATowedCylinderHasTheSmoothDragOfOneInAStream) {
  constexpr double speed = 0.04;
  for (const auto& [reynolds, collision] : {std::pair{10, "trt"}, {60, "cumulant"}}) {
    Case stream = closed_box(2, {160, 100, 1}, 0.5 + 3 * speed * 20 / reynolds);
    stream.numerics.collision = collision;
    for (const int axis : {0, 1}) make_periodic(stream, axis);
    stream.bodies = {disc_at({60.3, 50, 0}, 10)};
    Case towed = stream;
    stream.acceleration[0] = {"t < 1000 ? 0.04 / 1000 * (1 - cos(2 * pi * t / 1000)) : 0", {}};
    towed.bodies[0].motion.emplace().displacement[0].formula = {
        "-0.04 * (t < 1000 ? t^2 / 2000 + 1000 / (2 * pi)^2 * (cos(2 * pi * t / 1000) - 1) : t - 500)", {}};

    const std::vector<double> drags = drag_history(towed, 1400, 800);
    const double mean = mean_drag(drags);
    EXPECT_NEAR(mean / mean_drag(drag_history(stream, 1400, 800)), 1, 0.01) << "Re " << reynolds;
    // The body crosses a cell in 25 steps.
    for (std::size_t first = 0; first + 25 <= drags.size(); ++first)
      ASSERT_NEAR(drags[first + 12], mean_drag(std::span(drags).subspan(first, 25)), 0.01 * mean);
  }
}

// Hasimoto (1959, J. Fluid Mech. 5, 317), with the further terms of Sangani and Acrivos (1982).
TEST(Motion, ASphereThatCrossesPeriodicFacesHasTheDragOfACubicArray) {
  constexpr double size = 24, radius = 6, viscosity = 1.0 / 6, push = 1e-5;
  Case flow = closed_box(3, {24, 24, 24}, 1);
  for (const int axis : {0, 1, 2}) make_periodic(flow, axis);
  const Vec3 velocity{0.011, 0.007, -0.005};
  flow.bodies = {disc_at({20, 21, 3}, radius)};
  flow.bodies[0].motion = {.velocity = velocity};
  for (const int axis : {0, 1, 2}) flow.initial_velocity[axis] = velocity[axis];
  flow.acceleration[0] = push;
  Simulation simulation(flow);
  simulation.advance(1700);

  const double cells = std::pow(size, 3), c = 4 * pi / 3 * std::pow(radius, 3) / cells;
  EXPECT_NEAR(simulation.loads()[0].force.x / (push * cells * (1 - c)), 1, 0.01);
  double slip = 0;
  for_each_active_cell(simulation,
                       [&](Vec3, const FlowSample& cell) { slip += (cell.velocity.x - velocity.x) / cells; });
  const double mobility = 1 - 1.7601 * std::cbrt(c) + c - 1.5593 * c * c + 3.9799 * std::pow(c, 8.0 / 3);
  EXPECT_NEAR(slip * 6 * pi * viscosity * radius / (push * cells * mobility), 1, 0.03);
}

TEST(Motion, ARotorAndADrumHaveTheTorqueOfCouetteFlow) {
  constexpr double inner = 14, outer = 30, spin = 1e-3, viscosity = 0.1;
  const double torque = 4 * pi * viscosity * spin / (1 / (inner * inner) - 1 / (outer * outer));
  for (const int turning : {0, 1}) {
    Case flow = closed_box(2, {74, 74, 1});
    flow.bodies = {disc_at({37, 37, 0}, inner), disc_at({37, 37, 0}, outer)};
    flow.bodies[1].fluid_inside = true;
    flow.bodies[turning].motion = {.spin = {0, 0, spin}, .ramp = 200};
    Simulation simulation(flow);
    simulation.advance(2500);
    const std::vector<BodyLoad> loads = simulation.loads();
    EXPECT_NEAR(loads[turning].torque.z / torque, -1, 0.015) << turning;
    EXPECT_NEAR(loads[1 - turning].torque.z / torque, 1, 0.015) << turning;
    EXPECT_NEAR(loads[turning].power / (torque * spin), 1, 0.015) << turning;
  }
}

TEST(Motion, AnObliquePlateOfATenthOfACellPushesAllOfAChannelsFluid) {
  constexpr double speed = 0.01;
  Case flow = closed_box(2, {96, 24, 1});
  make_periodic(flow, 0);
  flow.bodies = {slab_at({20, 12, 0}, 40, 0.1, 65)};
  flow.bodies[0].motion = {.velocity = {speed, 0, 0}, .ramp = 600};
  Simulation simulation(flow);
  simulation.advance(3000);
  double sum = 0;
  for_each_active_cell(simulation, [&](Vec3, const FlowSample& cell) { sum += cell.velocity.x; });
  EXPECT_NEAR(sum / (96 * 24 * speed), 1, 0.01);
}

TEST(Motion, APistonThatEntersThroughAWallDrivesOutItsVolume) {
  constexpr double speed = 0.005;
  Case flow = closed_box(2, {64, 32, 1});
  flow.faces[1].type = BoundaryType::pressure;
  flow.bodies = {slab_at({-20, 16, 0}, 60, 14, 0)};
  flow.bodies[0].motion = {.velocity = {speed, 0, 0}, .ramp = 1500};
  Simulation simulation(flow);
  simulation.advance(4000);
  EXPECT_NEAR(simulation.ports()[0].flow_rate / (14 * speed), -1, 0.03);
}

TEST(Motion, APistonBearsThePressureOfTheFluidThatItDrives) {
  constexpr double speed = 0.005, height = 16;
  Case flow = closed_box(2, {96, 16, 1});
  flow.faces[1].type = BoundaryType::pressure;
  flow.faces[2].type = flow.faces[3].type = BoundaryType::slip;
  flow.bodies = {slab_at({-20, 8, 0}, 64, 40, 0)};
  flow.bodies[0].motion = {.velocity = {speed, 0, 0}, .ramp = 1000};
  // The plug of fluid ahead is pushed back by a uniform force.
  flow.acceleration[0] = {"(x > 40 && x < 80 ? -1e-5 : 0) * (t < 2000 ? sin(pi * t / 4000)^2 : 1)", {}};
  const std::vector<double> forces = drag_history(flow, 2500, 1300);
  EXPECT_NEAR(mean_drag(forces) / (40 * 1e-5 * height), -1, 0.03);
}

TEST(Motion, ABodyThatLeavesIsReportedWithItsStepAndFace) {
  Case flow = closed_box(2, {32, 32, 1});
  flow.faces[3].type = BoundaryType::pressure;
  flow.bodies = {disc_at({16, 24.01, 0}, 4)};
  flow.bodies[0].motion = {.velocity = {0, 0.04, 0}};
  Simulation simulation(flow);
  simulation.advance(299);
  EXPECT_FALSE(simulation.departure());
  simulation.advance(100);
  const Departure left = simulation.departure().value_or(Departure{});
  EXPECT_EQ(left.step, 300);
  EXPECT_EQ(left.face, 3);
}

}  // namespace
}  // namespace ostro::testing
