// What follows from a body's motion: the references, the numerics, the levels and the advice.
#include <numbers>

#include "setup/advice/motion_advice.hpp"
#include "setup/estimate/drive_timing.hpp"
#include "setup/levels/spacings.hpp"
#include "setup/picks/nudge.hpp"
#include "tests/case/sample_case.hpp"

namespace ostro {
namespace {

/// A rod of 20 cells in a closed box, in which a speed of 1 m/s is Re 100.
const std::string towed_rod_in_box = R"(domain: {origin: [-8, -8], size: [16, 16], spacing: 0.05}
fluid: {viscosity: 0.01}
boundaries: {x_min: wall, x_max: wall, y_min: wall, y_max: wall}
bodies: [{name: rod, shape: circle, center: [0, 0], radius: 0.5, motion: {velocity: [0, 1]}}]
run: {until: 1}
)";

/// A paddle of 0.1 m turns twice a second.
const std::string paddle_in_tank = R"(parameters: {Re: 33000}
domain: {origin: [-0.15, -0.15, 0], size: [0.3, 0.3, 0.3], cells: [384, 384, 384]}
fluid: {viscosity: 0.02 / Re, density: 1000}
boundaries: {x_min: wall, x_max: wall, y_min: wall, y_max: wall, z_min: wall, z_max: slip}
bodies: [{name: paddle, shape: box, min: [-0.04, -0.03, 0.09], max: [0.04, 0.03, 0.11], motion: {spin: [0, 0, 120 rpm]}}]
run: {until: 1}
)";

Scaling scaling_with_motion(const std::string& motion, Overrides overrides = {}) {
  overrides.insert(overrides.begin(), "bodies.rod.motion=" + motion);
  return derive_scaling(load_text(towed_rod_in_box, overrides).flow);
}

std::string advice_on_rod(const Overrides& overrides) {
  const Job job = load_text(towed_rod_in_box, overrides);
  std::string text;
  for (const auto& warnings : {job.warnings, advise_on_motion(job.flow, derive_scaling(job.flow))})
    for (const std::string& warning : warnings) text += warning + "\n";
  return text;
}

TEST(MotionPicks, TheBoxMakesRoomRoundADrum) {
  const Job job = load_text(towed_rod_in_box, {"bodies.rod.radius=7.9", "bodies.rod.inside=fluid",
                                               "bodies.rod.motion={spin: 0.1}"});
  EXPECT_EQ(job.flow.domain.cells, (Int3{330, 330, 1}));
  EXPECT_NEAR(job.flow.domain.origin.x, -8.25, 1e-12);
}

TEST(MotionPicks, ATowedBodyHasTheReferencesOfOneInAStream) {
  const Job still = load_text(towed_rod_in_box);
  const Scaling scaling = derive_scaling(still.flow);
  EXPECT_EQ(still.flow.reference.drag_direction, (Vec3{0, -1, 0}));
  EXPECT_NEAR(scaling.reynolds, 100, 1e-9);
  EXPECT_NEAR(1 / scaling.units.velocity(), 0.025, 1e-9);
  // The ramp leaves it a fifth of a diameter behind, and a resolved case keeps that.
  EXPECT_EQ(still.flow.bodies[0].motion->ramp, 0.4);
  EXPECT_EQ(load_text(still.resolved_yaml).physics, still.physics);
  EXPECT_EQ(load_text(towed_rod_in_box, {"bodies.rod.motion.ramp=0"}).flow.bodies[0].motion->ramp, 0);

  const Case across = load_text(towed_rod_in_box, {"boundaries.x_min={type: velocity, velocity: [0.75, 0]}",
                                                   "boundaries.x_max=outflow"})
                          .flow;
  EXPECT_NEAR(derive_scaling(across).reference_velocity, 1.25, 1e-9);
  EXPECT_NEAR(norm(across.reference.drag_direction - Vec3{0.6, -0.8, 0}), 0, 1e-9);
  EXPECT_EQ(across.bodies[0].motion->ramp, 0);
}

TEST(MotionPicks, ASwingGivesItsPeakSpeedAndItsPeriod) {
  const Case flow =
      load_text(towed_rod_in_box, {"bodies.rod.motion={displacement: [0, 0.1 * sin(10 * t)]}"}).flow;
  const Scaling scaling = derive_scaling(flow);
  EXPECT_NEAR(scaling.reference_velocity, 1, 1e-3);
  const double period = DriveTiming(flow).period().value_or(0);
  EXPECT_NEAR(period, std::numbers::pi / 5, 1e-6);
  EXPECT_LT(16 * std::numbers::sqrt3 / scaling.units.velocity(), 0.26 * period);

  // A body that speeds up counts until it has left the box, after 8.5 m.
  EXPECT_NEAR(scaling_with_motion("{displacement: [t^2 / 2, 0]}").peak_velocity, std::sqrt(17), 0.1);
  const Scaling late = scaling_with_motion("{displacement: [[0, 0, 0], [1e4, 0, 0], [10001, 2, 0]]}");
  EXPECT_GE(late.peak_velocity, 2);
}

TEST(MotionPicks, AStirrerIsTurbulentOrLaminarByItsOwnReynoldsNumber) {
  const Case fast = load_text(paddle_in_tank).flow;
  const Scaling scaling = derive_scaling(fast);
  EXPECT_NEAR(scaling.reynolds, 33000 * std::numbers::pi, 30);
  EXPECT_EQ(fast.numerics.collision, "moments");
  EXPECT_TRUE(fast.numerics.is_vreman && has_wall_model(fast, fast.faces[0]));
  EXPECT_NEAR(scaling.reference_velocity / scaling.units.velocity(), 0.08, 0.002);
  EXPECT_FALSE(nudge_step(fast, scaling));
  EXPECT_NEAR(DriveTiming(fast).period().value_or(0), 0.5, 1e-12);

  const Case slow = load_text(paddle_in_tank, {"parameters.Re=10"}).flow;
  EXPECT_EQ(slow.numerics.collision, "trt");
  EXPECT_FALSE(slow.numerics.smagorinsky || has_wall_model(slow));
}

TEST(MotionPicks, TheSpeedOfASettlingSphereIsThatOfTenCate) {
  const std::string ball = R"(domain: {size: [0.1, 0.1, 0.16], spacing: 1 mm}
fluid: {viscosity: 0.058 Pa s, density: 960}
forcing: {gravity: [0, 0, -9.81]}
boundaries: {x_min: wall, x_max: wall, y_min: wall, y_max: wall, z_min: wall, z_max: wall}
bodies: [{name: ball, shape: sphere, center: [0.05, 0.05, 0.1275], radius: 7.5 mm, motion: {free: true, density: 1120}}]
run: {until: 1}
)";
  const Case flow = load_text(ball, {"refine=[{around: ball, spacing: 0.5 mm}]"}).flow;
  EXPECT_NEAR(derive_scaling(flow).reference_velocity, 0.128, 0.003);
  EXPECT_EQ(derive_scaling(flow).push, 0);
  EXPECT_EQ(flow.reference.drag_direction, (Vec3{0, 0, 1}));
  EXPECT_EQ(spacing_at(flow, {0.05, 0.05, 0.001}), 0.0005);
  EXPECT_EQ(spacing_at(flow, {0.005, 0.05, 0.08}), 0.001);
  // A fall of 0.5 mm leaves it at sqrt(2 a h) at most, where a is 0.98 m/s^2 with the added mass.
  EXPECT_NEAR(
      derive_scaling(load_text(ball, {"bodies.ball.center=[0.05, 0.05, 0.008]"}).flow).reference_velocity,
      0.031, 0.001);
  EXPECT_TRUE(
      mentions(refusal_of(ball, {"refine=[{min: [0, 0, 0], max: [0.1, 0.1, 0.126], spacing: 0.5 mm}]"}),
               "add {around: ball, spacing: 0.0005}"));
}

TEST(MotionPicks, APistonsPressureSetsTheStep) {
  // It speeds up a column of 16 m at 10 m/s^2, and so raises 160 Pa.
  const Scaling piston = scaling_with_motion(
      "{displacement: [0.1 * sin(10 * t), 0]}",
      {"bodies=[{name: rod, shape: box, min: [-1, -9], max: [0, 9], motion: {displacement: [0.1 * sin(10 * "
       "t), 0]}}]",
       "boundaries.x_min={type: pressure, pressure: 0}", "boundaries.x_max={type: pressure, pressure: 0}"});
  EXPECT_NEAR(piston.expected_pressure, 160, 10);
  EXPECT_LT(3 * piston.expected_pressure / piston.units.stress(), 0.0101);
}

TEST(MotionPicks, FinerCellsCoverAllThatABodySweepsAndLittleMore) {
  const Case flow = load_text(towed_rod_in_box, {"bodies=[{name: rod, shape: box, min: [3, -0.1], max: [5, "
                                                 "0.1], center: [0, 0], motion: {spin: 1}}]",
                                                 "refine=[{around: rod, spacing: 0.025, within: 0}]"})
                        .flow;
  for (int degrees = 0; degrees < 360; ++degrees) {
    const Vec3 outward = Rotation::by({0, 0, degrees * std::numbers::pi / 180})({1, 0, 0});
    for (const double radius : {3.0, 4.0, 5.0})
      ASSERT_EQ(spacing_at(flow, radius * outward), 0.025) << degrees;
    for (const double radius : {2.6, 5.4}) ASSERT_EQ(spacing_at(flow, radius * outward), 0.05) << degrees;
  }
}

TEST(MotionPicks, ATunnelMakesRoomForABodyOnASpring) {
  const Case flow = load_text(R"(tunnel: {velocity: [1, 0]}
fluid: {viscosity: 1 / 30}
bodies: [{name: rod, shape: circle, center: [0, 0], radius: 0.5, motion: {free: [y], mass: 2.5, stiffness: 2.37}}]
)")
                        .flow;
  const Scaling scaling = derive_scaling(flow);
  for (const double y : {-1.2, 1.2}) EXPECT_EQ(spacing_at(flow, {0, y, 0}), finest_spacing(flow));
  EXPECT_NEAR(scaling.motion->leading().natural_period.value_or(0),
              2 * std::numbers::pi * std::sqrt(3.285 / 2.37), 0.01);
  // At Re 30 a rod at rest sheds nothing, but one on a spring does.
  EXPECT_TRUE(nudge_step(flow, scaling));
  EXPECT_TRUE(advise_on_motion(flow, scaling).empty());
}

TEST(MotionPicks, AdviceIsGivenWhereItIsDue) {
  EXPECT_EQ(advice_on_rod({}), "");
  EXPECT_TRUE(mentions(advice_on_rod({"domain.spacing=0.125"}), "only 8 cells across"));
  EXPECT_TRUE(mentions(advice_on_rod({"numerics.lattice_velocity=0.1"}), "by about 4.3 %"));
  EXPECT_TRUE(mentions(advice_on_rod({"run.until=9"}), "runs into the wall y_max"));
  EXPECT_TRUE(
      mentions(advice_on_rod({"run.until=5", "refine=[{min: [-1, -1], max: [1, 2], spacing: 0.025}]"}),
               "enters cells that are larger"));
  const std::string both =
      "bodies=[{name: rod, shape: box, min: [-1, 0], max: [1, 0.02], motion: {velocity: [0, 1]}}, "
      "{name: post, shape: circle, center: [0, 3], radius: 0.5}]";
  EXPECT_TRUE(mentions(advice_on_rod({both}), "0.4 cells thick"));
  EXPECT_FALSE(mentions(advice_on_rod({both}), "runs into"));
  EXPECT_TRUE(mentions(advice_on_rod({both, "run.until=4"}), "runs into 'post'"));
}

}  // namespace
}  // namespace ostro
