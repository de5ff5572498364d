// The keys of the wall model, which walls get one, and the advice about them.
#include "setup/advice/advice.hpp"
#include "setup/boundary_layers.hpp"
#include "setup/capabilities.hpp"
#include "setup/friction_laws.hpp"
#include "setup/picks/picks.hpp"
#include "tests/case/sample_case.hpp"

namespace ostro {
namespace {

/// A rod of 20 cells over a ground that is 12 diameters long.
const std::string rod_over_ground = R"(parameters: {Re: 1e6}
domain: {size: [12, 10], spacing: 0.05}
fluid: {viscosity: 1 / Re}
boundaries: {x_min: {type: velocity, velocity: [1, 0]}, x_max: outflow, y_min: wall, y_max: slip}
bodies: [{name: rod, shape: circle, center: [4, 5], radius: 0.5}]
run: {steps: 1}
)";

Case rod_with(const Overrides& overrides) { return load_text(rod_over_ground, overrides).flow; }

std::string rod_advice(const Overrides& overrides) {
  const Case flow = rod_with(overrides);
  std::string text;
  for (const std::string& warning :
       advise(flow, derive_scaling(flow), voxelize(flow.domain, flow.bodies, lattice_velocities("D2Q9"))))
    text += warning + "\n";
  return text;
}

TEST(WallPicks, TheFrictionLawsGiveMoodysAndSchlichtingsFigures) {
  EXPECT_NEAR(darcy_friction_factor(1e5), 0.0180, 1e-4);
  EXPECT_NEAR(darcy_friction_factor(1e8, 0.01), 0.0379, 1e-4);
  EXPECT_NEAR(plate_friction_coefficient(1e6), 0.0047, 1e-4);
}

TEST(WallPicks, EachWallGetsWhatItsOwnLayerNeeds) {
  const Case fast = rod_with({});
  EXPECT_EQ(fast.numerics.collision, "moments");
  EXPECT_TRUE(has_wall_model(fast, fast.bodies[0]) && has_wall_model(fast, fast.faces[2]));

  // The ground's layer is turbulent at Re 600,000, and the rod's is laminar at 50,000.
  const Job mixed = load_text(rod_over_ground, {"parameters.Re=5e4"});
  for (const Case& flow : {mixed.flow, load_text(mixed.resolved_yaml).flow}) {
    EXPECT_FALSE(has_wall_model(flow, flow.bodies[0]));
    EXPECT_TRUE(has_wall_model(flow, flow.faces[2]));
  }
  EXPECT_TRUE(load_text(mixed.resolved_yaml).flow.numerics.picks.empty());
  EXPECT_EQ(load_text(mixed.resolved_yaml).physics, mixed.physics);

  const Case subcritical = rod_with({"parameters.Re=3900"});
  EXPECT_EQ(subcritical.numerics.collision, "moments");
  EXPECT_FALSE(has_wall_model(subcritical));
  EXPECT_EQ(rod_with({"parameters.Re=1000"}).numerics.collision, "cumulant");
}

TEST(WallPicks, AModelAllowsALongerStep) {
  const auto speed = [](const Overrides& overrides) {
    return rod_with(overrides).numerics.lattice_velocity.value_or(0);
  };
  EXPECT_EQ(speed({"numerics.wall_model=none"}), 0.05);
  EXPECT_NEAR(speed({}), 0.075, 0.0051);
}

TEST(WallPicks, YieldToWhatRulesStoredMomentsOut) {
  for (const char* given : {"numerics.precision=fp64", "numerics.magic=0.01", "numerics.les=none",
                            "numerics.collision=cumulant"}) {
    const Case flow = rod_with({given});
    EXPECT_EQ(flow.numerics.collision, "cumulant") << given;
    EXPECT_FALSE(has_wall_model(flow)) << given;
  }
  for (const char* given : {"numerics.les=vreman", "numerics.wall_model=log_law", "bodies.rod.roughness=1 mm",
                            "boundaries.y_min.wall_model=log_law"})
    EXPECT_EQ(rod_with({"parameters.Re=100", given}).numerics.collision, "moments") << given;
  const Case rough = rod_with({"parameters.Re=3900", "bodies.rod.roughness=1 cm"});
  EXPECT_TRUE(has_wall_model(rough, rough.bodies[0]) && rough.bodies[0].finish.roughness == 0.01);
}

TEST(WallPicks, TheLastRetryLeavesStoredMoments) {
  Case flow = rod_with({"parameters.Re=5e4"});
  pick_numerics(flow, 1);
  EXPECT_TRUE(has_wall_model(flow, flow.faces[2]));
  pick_numerics(flow, most_caution);
  EXPECT_EQ(flow.numerics.collision, "cumulant");
  EXPECT_FALSE(has_wall_model(flow));
}

TEST(WallPicks, WhatCannotWorkIsRefused) {
  const auto refusal = [](const Overrides& overrides) { return refusal_of(rod_over_ground, overrides); };
  EXPECT_TRUE(mentions(refusal({"numerics={collision: moments, precision: fp64}"}), "has no fp64"));
  EXPECT_TRUE(mentions(refusal({"numerics={les: vreman, precision: fp64}"}), "has no fp64"));
  EXPECT_TRUE(mentions(refusal({"numerics={les: vreman, collision: trt}"}), "needs the moments collision"));
  EXPECT_TRUE(mentions(refusal({"numerics.collision=cumulant", "bodies.rod.roughness=1 mm"}),
                       "bodies.rod.roughness: roughness needs the moments collision"));
  EXPECT_TRUE(mentions(refusal({"numerics.wall_model=none", "boundaries.y_min.roughness=1 mm"}),
                       "numerics.wall_model is none"));
  EXPECT_TRUE(mentions(refusal({"boundaries.y_max.roughness=1 mm"}), "does not go with 'slip'"));
  EXPECT_TRUE(
      mentions(refusal_of(periodic_cube, {"numerics={collision: moments, lattice: D3Q19}"}), "D3Q27"));
  EXPECT_TRUE(mentions(refusal_of(periodic_cube, {"numerics={wall_model: log_law, lattice: D3Q19}"}),
                       "cannot run on D3Q19"));
  ScratchFolder folder;
  const std::string image = "bodies=[{name: rock, cells: [2, 2], voxels: '" +
                            folder.write("rock.raw", std::string("\1\0\0\0", 4)) + "'}]";
  for (const char* given : {"numerics.wall_model=log_law", "bodies.rock.wall_model=log_law"})
    EXPECT_TRUE(mentions(refusal_of(periodic_square, {image, given}), "voxel image has no surface"));
}

TEST(WallPicks, AWallsModelIsPhysics) {
  const auto physics = [](const char* given) { return load_text(rod_over_ground, {given}).physics; };
  const auto usual = load_text(rod_over_ground).physics;
  EXPECT_EQ(physics("numerics.wall_model=log_law"), usual);
  for (const char* given :
       {"bodies.rod.wall_model=none", "boundaries.y_min.roughness=1 mm", "numerics.les=smagorinsky"})
    EXPECT_NE(physics(given), usual) << given;
}

TEST(WallPicks, TheAdviceNamesWhatWouldHelp) {
  EXPECT_TRUE(mentions(rod_advice({"numerics.collision=cumulant"}),
                       "set numerics.wall_model to log_law and numerics.collision to moments"));
  EXPECT_TRUE(mentions(rod_advice({}), "'rod' is 20 cells long"));
  EXPECT_EQ(rod_advice({"domain.spacing=0.01"}), "");
  EXPECT_TRUE(mentions(rod_advice({"boundaries.y_min.roughness=1"}), "the grain is 20 cells high"));
}

}  // namespace
}  // namespace ostro
