// Values that change between steps.
#include "io/case/live_job.hpp"

#include <cmath>

#include "setup/scaling.hpp"
#include "tests/case/sample_case.hpp"

namespace ostro {
namespace {

class Live : public testing::Test {
 protected:
  void set(std::string_view path, const std::vector<double>& numbers) { live.set(path, numbers, listener); }
  void set_text(std::string_view path, std::string_view yaml) { live.set(path, yaml, listener); }

  const Job first = load_text(
      channel_case,
      {"numerics.lattice_velocity=0.04",
       "openings.jet={type: flow_rate, flow_rate: 0, center: [1, 0], normal: [0, 1], radius: 0.02}"});
  LiveJob live{first};
  std::vector<ChangedPart> told;
  const LiveJob::Listener listener = [this](const Case&, ChangedPart part) { told.push_back(part); };
};

TEST_F(Live, ChangesTheCaseAndSaysWhichPart) {
  set("bodies.cylinder.spin", {2.5});
  set("Boundaries.Y-max.velocity", {0.1, 0});
  set_text("openings.jet.flow_rate", "1e-3*Um*t");
  set_text("forcing.acceleration", "[1 cm/s^2, y]");
  const Case& flow = live.flow();
  EXPECT_EQ(flow.bodies[0].spin, (Vec3{0, 0, 2.5}));
  EXPECT_EQ(flow.faces[3].velocity[0](), 0.1);
  EXPECT_DOUBLE_EQ(flow.openings[0].flow_rate({}, 2), 6e-4);
  EXPECT_EQ(evaluate(flow.acceleration, {0, 3, 0}), (Vec3{0.01, 3, 0}));
  using enum ChangedPart::Kind;
  ASSERT_EQ(told.size(), 4U);
  EXPECT_TRUE(told[0].kind == body && told[1].kind == face && told[1].number == 3 &&
              told[2].kind == opening && told[3].kind == forcing);
}

TEST_F(Live, ATablesUnitIsHeldAgainstTheValueAsItStandsNow) {
  ScratchFolder scratch;
  const std::string table = scratch.write("speeds", "t [ms],u [cm/s]\n0,10\n1000,30\n");
  set("boundaries.x_min.velocity", {0.3, 0});
  EXPECT_TRUE(mentions(refusal_of([&] { set_text("boundaries.x_min.scale", table); }), "write it as 1 cm/s"));
  set("boundaries.x_min.velocity", {1, 0});
  set_text("boundaries.x_min.scale", table);
  EXPECT_EQ(live.flow().faces[0].waveform.table.back(), std::pair(1.0, 0.3));
}

TEST_F(Live, ItsYamlLoadsToTheSamePhysicsAndTheFirstScaling) {
  ScratchFolder scratch;
  EXPECT_EQ(live.job().physics, first.physics);
  set("boundaries.x_min.velocity", {0.1 + 0.2, 0});
  set("bodies.cylinder.velocity", {1e-3, -1e-3});
  set("forcing.acceleration", {1e-3, 0});
  set_text("bodies.cylinder.spin", "6 rpm");
  set_text("openings.jet.scale", scratch.write("pulse.csv", "0,1\n1,0.5\n"));
  const Job again = load_text(live.job().resolved_yaml);
  EXPECT_NE(live.job().physics, first.physics);
  EXPECT_EQ(live.job().physics, again.physics);
  EXPECT_EQ(again.flow.faces[0].velocity[0](), 0.1 + 0.2);
  EXPECT_EQ(again.flow.openings[0].waveform(0.5), 0.75);
  const Scaling before = derive_scaling(first.flow);
  const Scaling after = derive_scaling(again.flow);
  EXPECT_EQ(after.units.time_step, before.units.time_step);
  EXPECT_EQ(after.tau, before.tau);
  EXPECT_EQ(after.magic, before.magic);
  EXPECT_EQ(after.reynolds, before.reynolds);
}

TEST_F(Live, AnotherPressureLevelIsOtherPhysics) {
  set("boundaries.x_max.pressure", {0.01});
  EXPECT_NE(live.job().physics, load_text(live.job().resolved_yaml).physics);
}

TEST_F(Live, ARefusalChangesNothing) {
  EXPECT_TRUE(
      mentions(refusal_of([&] { set("fluid.viscosity", {1}); }),
               "these can: bodies.cylinder.spin, bodies.cylinder.velocity, boundaries.x_max.pressure"));
  EXPECT_TRUE(mentions(refusal_of([&] { set("boundaries.x_max.velocity", {1, 0}); }), "cannot change"));
  EXPECT_TRUE(mentions(refusal_of([&] { set("bodies.cylinder.spin", {0, 0, 1}); }), "takes 1 number, but"));
  EXPECT_TRUE(mentions(refusal_of([&] { set("bodies.cylinder.spin", {std::nan("")}); }), "finite"));
  EXPECT_TRUE(mentions(refusal_of([&] { set("boundaries.y_min.velocity", {0, 1}); }), "a wall slides"));
  EXPECT_TRUE(mentions(refusal_of([&] { set_text("bodies.cylinder.spin", "t"); }),
                       "bodies.cylinder.spin: 't' uses t"));
  EXPECT_TRUE(mentions(refusal_of([&] { set_text("boundaries.x_max.pressure", "1 m"); }), "is a length"));
  for (const char* yaml : {"", "null", "[1", "{a: 1}", "absent.csv"})
    EXPECT_TRUE(
        mentions(refusal_of([&] { set_text("boundaries.x_min.scale", yaml); }), "boundaries.x_min.scale"))
        << yaml;
  EXPECT_TRUE(told.empty());

  const auto refuse = [](const Case&, ChangedPart) { throw Error(ExitCode::bad_input, "too fast"); };
  EXPECT_EQ(refusal_of([&] { live.set("boundaries.x_min.velocity", "[9, 0]", refuse); }), "too fast");
  EXPECT_EQ(live.flow().faces[0].velocity[0].text(), first.flow.faces[0].velocity[0].text());
  EXPECT_EQ(live.job().resolved_yaml, first.resolved_yaml);
}

TEST_F(Live, GoesBackToACopy) {
  const LiveJob start = live;
  set("bodies.cylinder.spin", {1});
  LiveJob spinning = live;
  set("bodies.cylinder.spin", {2});
  set("boundaries.x_min.velocity", {0.1, 0});
  told.clear();
  live.restore(spinning, listener);
  EXPECT_EQ(told.size(), 2U);
  EXPECT_EQ(live.job().physics, spinning.job().physics);
  live.restore(start, listener);
  EXPECT_EQ(live.flow().bodies[0].spin, Vec3{});
  EXPECT_EQ(live.job().physics, first.physics);
  EXPECT_TRUE(mentions(refusal_of([&] { live.restore(LiveJob(first), listener); }), "another simulation"));
}

}  // namespace
}  // namespace ostro
