// Values that change between steps.
#include "io/case/live_job.hpp"

#include <cmath>

#include "setup/units/scaling.hpp"
#include "tests/case/sample_case.hpp"

namespace ostro {
namespace {

class Live : public testing::Test {
 protected:
  void set(std::string_view path, const std::vector<double>& numbers) { live.keep(live.read(path, numbers)); }
  void set_text(std::string_view path, std::string_view yaml) { live.keep(live.read(path, yaml)); }

  const Job first = load_text(
      channel_case,
      {"numerics.lattice_velocity=0.04",
       "openings.jet={type: flow_rate, flow_rate: 0, center: [1, 0], normal: [0, 1], radius: 0.02}"});
  LiveJob live{first};
};

TEST_F(Live, ChangesTheCase) {
  set("bodies.cylinder.spin", {2.5});
  set("Boundaries.Y-max.velocity", {0.1, 0});
  set_text("openings.jet.flow_rate", "1e-3*Um*t");
  set_text("forcing.acceleration", "[1 cm/s^2, y]");
  const Case flow = live.changed().flow;
  EXPECT_EQ(flow.bodies[0].spin, (Vec3{0, 0, 2.5}));
  EXPECT_EQ(flow.faces[3].velocity[0](), 0.1);
  EXPECT_DOUBLE_EQ(flow.openings[0].flow_rate({}, 2), 6e-4);
  EXPECT_EQ(evaluate(flow.acceleration, {0, 3, 0}), (Vec3{0.01, 3, 0}));
}

TEST_F(Live, ATablesUnitIsHeldAgainstTheValueAsItStandsNow) {
  ScratchFolder scratch;
  const std::string table = scratch.write("speeds", "t [ms],u [cm/s]\n0,10\n1000,30\n");
  set("boundaries.x_min.velocity", {0.3, 0});
  EXPECT_TRUE(mentions(refusal_of([&] { set_text("boundaries.x_min.scale", table); }), "write it as 1 cm/s"));
  set("boundaries.x_min.velocity", {1, 0});
  set_text("boundaries.x_min.scale", table);
  EXPECT_EQ(live.changed().flow.faces[0].waveform.table.back(), std::pair(1.0, 0.3));
}

TEST_F(Live, ItsYamlLoadsToTheSamePhysicsAndTheFirstScaling) {
  ScratchFolder scratch;
  EXPECT_EQ(live.changed().physics, first.physics);
  set("boundaries.x_min.velocity", {0.1 + 0.2, 0});
  set("bodies.cylinder.velocity", {1e-3, -1e-3});
  set("forcing.acceleration", {1e-3, 0});
  set_text("bodies.cylinder.spin", "6 rpm");
  set_text("openings.jet.scale", scratch.write("pulse.csv", "0,1\n1,0.5\n"));
  const Job again = load_text(live.changed().resolved_yaml);
  EXPECT_NE(live.changed().physics, first.physics);
  EXPECT_EQ(live.changed().physics, again.physics);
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
  EXPECT_NE(live.changed().physics, load_text(live.changed().resolved_yaml).physics);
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
  EXPECT_EQ(live.changed().resolved_yaml, first.resolved_yaml);
}

TEST_F(Live, KeepsTheLastValueOfEachKeyInTheOrderOfSetting) {
  set("bodies.cylinder.spin", {1});
  set_text("boundaries.x_max.pressure", "1 mPa");
  set("Bodies.cylinder.Spin", {0.1 + 0.2});
  EXPECT_EQ(live.settings(),
            (Overrides{"boundaries.x_max.pressure=1 mPa", "bodies.cylinder.spin=0.30000000000000004"}));
}

}  // namespace
}  // namespace ostro
