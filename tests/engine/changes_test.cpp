// A value that is set between steps acts as it would in a case that was written with it.
#include <fmt/format.h>
#include <gtest/gtest.h>

#include "tests/engine/outcome.hpp"

namespace ostro::testing {
namespace {

/// Returns other values for all that may change.
Case with_other_values(Case flow, Dice& dice) {
  const bool flat = flow.domain.dimensions == 2;
  for (int number = 0; number < 2 * flow.domain.dimensions; ++number) {
    Face& face = flow.faces[number];
    if (face.type == BoundaryType::velocity) face.velocity[number / 2] = dice.real(-0.01, 0.01);
    if (face.type == BoundaryType::velocity) face.waveform.ramp = dice.one_in(2) ? 0 : 40;
    if (face.type == BoundaryType::wall && dice.one_in(3)) face.velocity = {};
    if (face.type == BoundaryType::wall && dice.one_in(3)) face.velocity[number < 2 ? 1 : 0] = 0.01;
  }
  for (Opening& opening : flow.openings) {
    if (opening.type == BoundaryType::flow_rate) opening.waveform.scale = Expression("cos(t / 9)", {});
  }
  for (Body& body : flow.bodies) body.spin = {flat ? 0 : dice.real(-1e-3, 1e-3), 0, dice.real(-1e-3, 1e-3)};
  if (dice.one_in(2))
    flow.acceleration = {Expression("1e-5 * cos(t / 7)", {}), Expression("1e-5 * sin(t / 5)", {}), 0};
  return flow;
}

void take_values(Simulation& simulation, const Case& flow) {
  for (int number = 0; number < 2 * flow.domain.dimensions; ++number)
    simulation.set_face(number, flow.faces[number]);
  for (std::size_t k = 0; k < flow.openings.size(); ++k) simulation.set_opening(k, flow.openings[k]);
  for (std::size_t k = 0; k < flow.bodies.size(); ++k)
    simulation.set_surface_motion(k, flow.bodies[k].velocity, flow.bodies[k].spin);
  simulation.set_acceleration(flow.acceleration);
}

void compare_changes(Backend backend) {
  for (unsigned seed = 0; seed < seed_count(40); ++seed) {
    Case flow = random_case(seed + 3000);
    flow.numerics.magic = 0.2;  // Its default follows the inflow that a case starts with.
    flow.acceleration = {};     // So does the share of it that a hydrostatic pressure carries.
    Dice dice(seed);
    flow.execution = random_execution(dice, flow.domain, backend);
    SCOPED_TRACE(fmt::format("seed {}: {}", seed, describe(flow, flow.execution)));
    Simulation changed(flow);
    for (int round = 0; round < 3; ++round) {
      for (int batch = 0; batch < 3; ++batch) changed.advance(6);
      Case other = with_other_values(flow, dice);
      take_values(changed, other);
      other.execution = plainest();
      Simulation written(other);
      load_saved_state(written, saved_state(changed));

      changed.advance(6);
      written.advance(6);
      ASSERT_EQ(changed.state_hash(), written.state_hash());
      for (std::size_t body = 0; body < flow.bodies.size(); ++body)
        EXPECT_EQ(changed.loads()[body].force, written.loads()[body].force);
    }
  }
}

TEST(Changes, ActAsIfTheCaseHadBeenWrittenSo) { compare_changes(Backend::cpu); }

TEST(GpuChanges, ActAsIfTheCaseHadBeenWrittenSo) {
  if (const std::string reason = why_no_gpu(); !reason.empty()) GTEST_SKIP() << reason;
  compare_changes(Backend::cuda);
}

TEST(Changes, OfAWallsSpeedTimeNoKernel) {
  Case flow = closed_box(2, {96, 80, 1});
  flow.execution = plainest();
  Simulation plain(flow);
  for (const int steps_per_pass : {0, 4}) {
    flow.execution.steps_per_pass = steps_per_pass;
    Simulation simulation(flow);
    const ExecutionInfo before = simulation.execution();
    for (const double speed : {0.02, 0.01, 0.0}) {
      const Face lid{.type = flow.faces[3].type, .velocity = {speed}};
      for (Simulation* each : {&simulation, &plain}) {
        each->set_face(3, lid);
        each->advance(9);
      }
      EXPECT_EQ(simulation.state_hash(), plain.state_hash());
      EXPECT_EQ(simulation.execution().window, before.window);
      EXPECT_EQ(simulation.execution().tuning_seconds, before.tuning_seconds);
    }
    plain.start_from([](Vec3) { return FlowSample{}; });
  }
}

TEST(Changes, RefusedInALaterBlockLeaveTheEarlierBlocksTheirMemory) {
  Case flow = closed_box(2, {24, 16, 1});
  flow.faces[2].velocity[0] = 0.02;
  flow.bodies.push_back({.name = "disc", .shape = Sphere{{5.2, 6.3, 0}, 3.4}, .center = {5.2, 6.3, 0}});
  flow.execution = plainest();
  flow.execution.blocks = {2, 1, 1};
  Simulation refusing(flow), untouched(flow);
  refusing.advance(30);
  EXPECT_THROW(
      refusing.set_face(3, {.type = flow.faces[3].type, .velocity = {Expression("sqrt(20 - x)", {})}}),
      Error);
  refusing.advance(10);
  untouched.advance(40);
  EXPECT_EQ(refusing.state_hash(), untouched.state_hash());
}

TEST(Changes, ThatCannotWorkAreRefusedAndLeaveTheFlowAsItWas) {
  Case flow = closed_box(2, {20, 12, 1});
  flow.faces[3].velocity[0] = 0.02;
  Simulation refusing(flow), untouched(flow);
  EXPECT_THROW(refusing.set_face(3, {.type = BoundaryType::slip}), Error);
  EXPECT_THROW(
      refusing.set_face(3, {.type = BoundaryType::wall, .velocity = {Expression("sqrt(10 - x)", {})}}),
      Error);
  refusing.set_acceleration({Expression("1e-6 * sqrt(10 - x)", {})});
  EXPECT_THROW(refusing.advance(1), Error);
  refusing.advance(10);
  untouched.advance(10);
  EXPECT_EQ(refusing.state_hash(), untouched.state_hash());
}

}  // namespace
}  // namespace ostro::testing
