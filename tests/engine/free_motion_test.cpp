// Free bodies against theory, in lattice units. A very dense body does not feel the fluid.
#include <gtest/gtest.h>

#include <numbers>

#include "tests/engine/outcome.hpp"

namespace ostro::testing {
namespace {

constexpr double very_dense = 1e7, full_turn = 2 * std::numbers::pi;

Case still_tank(Int3 cells, double viscosity = 0.01) {
  Case flow = closed_box(cells.z > 1 ? 3 : 2, cells, 0.5 + 3 * viscosity);
  flow.execution = plainest();
  return flow;
}

FreeMotion& add_free(Case& flow, const Shape& shape, Vec3 pivot, double density, Vec3 gravity = {}) {
  const FreeMotion free{{true, true, true}, {true, true, true}, density};
  flow.bodies.push_back({.name = "free", .shape = shape, .center = pivot, .motion = Motion{.free = free}});
  flow.bodies.back().motion->free->gravity = gravity;
  return *flow.bodies.back().motion->free;
}

FreeMotion& add_free_ball(Case& flow, Vec3 center, double radius, double density, Vec3 gravity = {}) {
  return add_free(flow, Sphere{center, radius}, center, density, gravity);
}

std::vector<BodyState> states_after(const Case& flow, int steps) {
  Simulation simulation(flow);
  simulation.advance(steps);
  return simulation.body_states();
}

/// The time between the first and the third change of sign.
double period_of_swing(const Case& flow, int steps, double (*value)(const BodyState&)) {
  std::vector<double> crossings;
  double last = 0, step = 0;
  Simulation(flow).advance(steps, [&](const StepRecord& record) {
    const double now = value(record.states[0]);
    if (now * last < 0) crossings.push_back(step + last / (last - now));
    last = now;
    ++step;
  });
  return crossings.at(2) - crossings[0];
}

// Slip walls make the cylinder one of a square array, whose added mass is Rayleigh's. The two viscous terms
// are the first of Stokes's solution for a cylinder that starts from rest.
TEST(FreeBody, StartsWithItsAddedMass) {
  constexpr double radius = 12, viscosity = 0.01, gravity = 1e-5, steps = 330;
  for (const double density : {0.3, 0.5, 3.0}) {
    Case flow = still_tank({96, 96, 1}, viscosity);
    for (int face = 0; face < 4; ++face) flow.faces[face].type = BoundaryType::slip;
    add_free_ball(flow, {48, 48}, radius, density, {0, gravity});
    const double filled = std::numbers::pi * radius * radius / (96 * 96);
    const double layer = std::sqrt(viscosity * steps) / radius;
    const double added =
        (1 + filled) / (1 - filled) + (3.01 * layer + layer * layer) / std::pow(1 - filled, 2);
    const double expected = (density - 1) * gravity * steps / (density + added);
    EXPECT_NEAR(states_after(flow, int(steps))[0].velocity.y / expected, 1, 0.04) << density;
  }
}

// A closed tank of nearly inviscid fluid rings with sound, which a light body must not feed.
TEST(FreeBody, StaysStableHoweverLight) {
  for (const Shape& shape :
       {Shape{Sphere{{22, 22}, 10}}, Shape{Box{{12, 21}, {32, 23}}}, Shape{Box{{12, 22}, {32, 22.3}}}}) {
    for (const double density : {0.1, 0.5}) {
      Case flow = still_tank({44, 44, 1}, 5e-4);
      FreeMotion& free = add_free(flow, shape, {22, 22}, density);
      free.initial_spin.z = 1e-4;
      free.initial_velocity = {1e-3, 1e-3};
      const BodyState state = states_after(flow, 2000)[0];
      EXPECT_LT(std::abs(state.spin.z), 1e-4);
      EXPECT_LT(norm(state.velocity), 1e-3);
    }
  }
}

TEST(FreeBody, SwingsOnSpringsHoweverStiff) {
  constexpr double mass = 1e9, frequency = full_turn / 200, ratio = 0.1;
  Case flow = still_tank({24, 24, 1});
  FreeMotion& free = add_free_ball(flow, {12, 12}, 4, 1);
  free.mass = mass;
  free.stiffness.y = mass * frequency * frequency;
  free.damping.y = 2 * ratio * mass * frequency;
  free.initial_velocity.y = 0.01;
  const double period = 200 / std::sqrt(1 - ratio * ratio);
  EXPECT_NEAR(period_of_swing(flow, 400, [](const BodyState& s) { return s.velocity.y; }), period, 0.5);
  EXPECT_NEAR(states_after(flow, 201)[0].velocity.y, 0.01 * std::exp(-ratio * frequency * period), 5e-5);

  free.mass = 20;
  free.damping = {};
  free.stiffness = free.angular_stiffness = {1e6, 1e6, 1e6};
  free.gravity = {1e-4, 0};
  const double weight = (20 - 16 * std::numbers::pi) * 1e-4;
  free.initial_velocity = {};
  EXPECT_NEAR((states_after(flow, 400)[0].position.x - 12) * 1e6 / weight, 1, 0.01);
}

TEST(FreeBody, SwingsAsAPendulum) {
  Case flow = still_tank({24, 24, 1});
  FreeMotion& free = add_free(flow, Sphere{{12, 8}, 4}, {12, 18}, very_dense, {0, -1e-3});
  free.translates = {};
  free.initial_spin.z = 1e-4;
  const double period = full_turn * std::sqrt((10 * 10 + 4 * 4 / 2.0) / (10 * 1e-3));
  EXPECT_NEAR(period_of_swing(flow, 1000, [](const BodyState& s) { return s.spin.z; }) / period, 1, 2e-3);
}

TEST(FreeBody, TurnsAtHalfTheShearRate) {
  constexpr double shear = 1e-4;
  Case flow = still_tank({64, 64, 1}, 0.15);
  make_periodic(flow, 0);
  flow.faces[2].velocity[0] = -32 * shear;
  flow.faces[3].velocity[0] = 32 * shear;
  flow.initial_velocity[0] = Expression("1e-4 * (y - 32)", {});
  add_free_ball(flow, {32, 32}, 4, 1);
  EXPECT_NEAR(states_after(flow, 1000)[0].spin.z / shear, -0.5, 0.015);
}

// The axis of a top goes round its angular momentum L at the rate |L| over the inertia across the axis.
TEST(FreeBody, PrecessesWithoutTorque) {
  Case flow = still_tank({16, 12, 12});
  FreeMotion& free = add_free_ball(flow, {8, 6, 6}, 2.5, very_dense);
  free.inertia = {1e9, 1e9, 2e9};
  free.initial_spin = {0.006, 0, 0.008};
  const Vec3 expected = Rotation::by(400.0 * Vec3{0.006, 0, 0.016})({0, 0, 1});
  EXPECT_LT(norm(states_after(flow, 400)[0].rotation({0, 0, 1}) - expected), 5e-3);
}

TEST(FreeContacts, ShareMomentumAcrossAPeriodicFace) {
  Case flow = still_tank({48, 24, 1});
  make_periodic(flow, 0);
  add_free_ball(flow, {42, 12}, 4, very_dense).initial_velocity.x = 0.04;
  add_free_ball(flow, {4, 12}, 4, 3 * very_dense);
  const std::vector<BodyState> states = states_after(flow, 200);
  for (const BodyState& state : states) EXPECT_NEAR(state.velocity.x, 0.01, 1e-6);
  EXPECT_NEAR(states[1].position.x + 48 - states[0].position.x, 8, 0.03);
}

// On a slope, a disc rolls at two thirds of a free slide, and a box slides against its friction or stays.
TEST(FreeContacts, FollowCoulombsLaw) {
  constexpr double gravity = 1e-4;
  for (const double slope : {0.2, 0.5}) {
    Case flow = still_tank({64, 24, 1});
    flow.bodies.push_back({.name = "floor", .shape = Box{{-5, -5}, {70, 4}}});
    add_free(flow, Box{{4, 4}, {16, 10}}, {10, 7}, very_dense, {slope * gravity, -gravity});
    add_free_ball(flow, {30, 8}, 4, very_dense, {slope * gravity, -gravity});
    const std::vector<BodyState> states = states_after(flow, 300);
    EXPECT_NEAR(states[1].velocity.x / (300 * gravity), std::max(slope - 0.3, 0.0), 1e-3);
    EXPECT_NEAR(states[2].velocity.x / (300 * gravity), 2 * slope / 3, 1e-3);
  }
}

/// A square topples from its corner. Beside it, five discs fall into a slot and wedge each other.
Case falling_heap() {
  Case flow = still_tank({40, 32, 1}, 0.05);
  constexpr Vec3 gravity{0, -2e-4};
  add_free(flow, Polygon{{{7, 0}, {15, 2}, {13, 10}, {5, 8}}}, {10, 5}, 10, gravity);
  for (const Vec3 center : {Vec3{25.6, 3.5}, {36.4, 3.6}, {31, 8.1}, {25.5, 12.5}, {36.3, 14}})
    add_free_ball(flow, center, 3.5, 10, gravity);
  flow.bodies.push_back({.name = "partition", .shape = Box{{20, -1}, {22, 20}}});
  return flow;
}

TEST(FreeContacts, BringAHeapToRest) {
  const std::vector<BodyState> states = states_after(falling_heap(), 6000);
  for (const BodyState& state : states) EXPECT_LT(norm(state.velocity), 1e-6);
  EXPECT_NEAR(states[0].position.y, std::sqrt(68.0) / 2, 0.03);
  for (int k = 1; k <= 5; ++k) {
    const int row = k < 3 ? 0 : k == 3 ? 1 : 2;
    EXPECT_NEAR(states[k].position.y, 3.5 + row * std::sqrt(7 * 7 - 5.5 * 5.5), 0.15) << k;
  }
}

void compare_free_executions(Backend backend) {
  Case solid = still_tank({16, 20, 16});
  add_free(solid, Box{{3, 0, 4}, {8, 4, 9}}, {5, 2, 6}, 2, {1e-4, -1e-3}).initial_spin = {0.004, 0.002,
                                                                                          0.003};
  add_free_ball(solid, {7, 7.1, 7}, 3, 0.6, {0, 1e-3}).initial_velocity = {0.01, -0.03};
  for (unsigned seed = 0; seed < seed_count(4); ++seed)
    expect_same_on_ranks_and_after_restart(seed % 2 == 0 ? falling_heap() : solid, seed, backend);
}

TEST(FreeMotionBits, DependOnNoExecution) { compare_free_executions(Backend::cpu); }

TEST(GpuFreeMotionBits, AreThoseOfTheCpu) {
  if (const std::string reason = why_no_gpu(); !reason.empty()) GTEST_SKIP() << reason;
  compare_free_executions(Backend::cuda);
}

}  // namespace
}  // namespace ostro::testing
