// Coefficients, permeability and probes: the numbers that a run derives from its flow.
#include <fmt/format.h>
#include <gtest/gtest.h>

#include <cmath>
#include <numbers>

#include "run/runner.hpp"
#include "tests/output/scratch.hpp"

namespace ostro::test {
namespace {

/// The dynamic pressure is 0.5 Pa.
constexpr const char* plate_in_tunnel = R"yaml(
domain: {size: [20, 20, 20], spacing: 1}
fluid: {viscosity: 0.5, density: 1}
boundaries: {x_min: {type: velocity, velocity: [1, 0, 0]}, x_max: pressure, y_min: slip, y_max: slip, z_min: slip, z_max: slip}
bodies: [{name: b, shape: box, min: [8, 8, 7], max: [10, 12, 13]}]
run: {steps: 60}
execution: {backend: cpu, threads: 1, steps_per_pass: 1}
)yaml";

constexpr const char* rod_in_tunnel = R"yaml(
domain: {origin: [0, -16], size: [48, 32], spacing: 1}
fluid: {viscosity: 0.5, density: 1}
boundaries: {x_min: {type: velocity, velocity: [1, 0]}, x_max: pressure, y_min: slip, y_max: slip}
bodies: [{name: b, shape: circle, center: [16, 0], radius: 4}]
run: {steps: 200}
execution: {backend: cpu, threads: 1, steps_per_pass: 1}
)yaml";

/// A slit 6 wide and 96 long in a box 12 high, with a buffer at each end.
constexpr const char* buffered_slit = R"yaml(
domain: {origin: [-30, 0], size: [156, 12], spacing: 1}
fluid: {viscosity: 1, density: 1}
boundaries: {x_min: {type: pressure, pressure: 0.01}, x_max: pressure, y_min: slip, y_max: slip}
bodies:
  - {name: low, shape: box, min: [0, -1], max: [96, 3]}
  - {name: high, shape: box, min: [0, 9], max: [96, 13]}
run: {steps: 200000, steady: 1e-4}
execution: {backend: cpu, threads: 1, steps_per_pass: 1}
)yaml";

/// This is the cubic law, plus what the midpoint rule adds to the mean.
constexpr double slit_darcy = 0.5 * 36 / 12 * (1 + 0.5 / 36);

Summary derive(const char* text, const std::vector<std::string>& overrides = {}) {
  return Runner(parse_job(text, "case.yaml", overrides)).run();
}

double printed_after(const std::string& text, const std::string& label) {
  return has(text, label) ? std::stod(text.substr(text.find(label) + label.size())) : std::nan("");
}

double area_of(const BodySummary& body, Vec3 direction) {
  return dot(body.load.force, direction) / (0.5 * body.cd);
}

TEST(Coefficients, TheAreaIsTheShadowAlongTheDrag) {
  EXPECT_NEAR(area_of(derive(plate_in_tunnel).bodies[0], {1, 0, 0}), 4 * 6, 1e-9);
  const std::vector<std::string> downward{"boundaries.x_min=slip", "boundaries.x_max=slip",
                                          "boundaries.z_min=pressure",
                                          "boundaries.z_max={type: velocity, velocity: [0, 0, -1]}"};
  EXPECT_NEAR(area_of(derive(plate_in_tunnel, downward).bodies[0], {0, 0, -1}), 2 * 4, 1e-9);
  EXPECT_NEAR(
      area_of(derive(plate_in_tunnel, {"reference.drag_direction=[4, 0, 3]"}).bodies[0], {0.8, 0, 0.6}),
      4 * (6 * 0.8 + 2 * 0.6), 1e-9);
  EXPECT_NEAR(
      area_of(derive(plate_in_tunnel, {"reference.drag_direction=[2, 2, 1]"}).bodies[0], Vec3{2, 2, 1} / 3),
      (2 * 24 + 2 * 12 + 8) / 3.0, 0.01);
}

TEST(Coefficients, HalfABodyHasTheDragCoefficientOfTheWholeIn2DAnd3D) {
  for (const char* body :
       {"bodies.b.radius=4", "bodies=[{name: b, shape: box, min: [12, -4], max: [18, 4]}]"}) {
    const Summary whole = derive(rod_in_tunnel, {body});
    const Summary half = derive(rod_in_tunnel, {body, "domain={size: [48, 16], spacing: 1}"});
    EXPECT_NEAR(half.bodies[0].cd / whole.bodies[0].cd, 1, 5e-3) << body;
    EXPECT_EQ(half.scaling.reynolds, 16) << body;
    EXPECT_EQ(half.bodies[0].cl, 0) << body;
  }
  const Summary solid = derive(
      rod_in_tunnel, {"domain={size: [48, 16, 2], spacing: 1}", "boundaries.x_min.velocity=[1, 0, 0]",
                      "boundaries.z_min=periodic", "boundaries.z_max=periodic",
                      "bodies=[{name: b, shape: cylinder, from: [16, 0, -1], to: [16, 0, 3], radius: 4}]"});
  EXPECT_NEAR(solid.bodies[0].cd / derive(rod_in_tunnel).bodies[0].cd, 1, 5e-3);
}

TEST(Coefficients, ACircleInAnObliqueStreamHasNoLift) {
  const Summary summary = derive(
      rod_in_tunnel,
      {"domain={origin: [-16, -32], size: [64, 64], spacing: 1}", "boundaries.x_min.velocity=[0.7, 0.7]",
       "boundaries.y_min={type: velocity, velocity: [0.7, 0.7]}", "boundaries.y_max=pressure"});
  EXPECT_NEAR(summary.bodies[0].cl / summary.bodies[0].cd, 0, 0.01);
}

TEST(Coefficients, LiftPointsAwayFromTheGround) {
  const auto lift = [](const std::vector<std::string>& changes) {
    return parse_job(plate_in_tunnel, "case.yaml", changes).flow.reference.lift_direction;
  };
  EXPECT_EQ(lift({}), (Vec3{0, 1, 0}));
  EXPECT_EQ(lift({"boundaries.z_min=wall"}), (Vec3{0, 0, 1}));
  EXPECT_EQ(lift({"boundaries.y_max=wall"}), (Vec3{0, -1, 0}));
  const std::string walls =
      "boundaries={x_min: {type: velocity, velocity: [1, 0, 0]}, x_max: pressure, y_min: wall, y_max: wall, "
      "z_min: wall, z_max: wall}";
  EXPECT_EQ(lift({walls}), (Vec3{0, 1, 0}));
  EXPECT_EQ(lift({walls, "bodies.b.min=[8, 8, 1]"}), (Vec3{0, 0, 1}));
  EXPECT_EQ(lift({walls, "boundaries.z_min={type: wall, velocity: [1, 0, 0]}"}), (Vec3{0, 0, 1}));
  EXPECT_EQ(lift({"boundaries.z_min=wall", "reference.lift_direction=[0, 1, 0]"}), (Vec3{0, 1, 0}));
}

TEST(Permeability, LeavesOutEmptyBuffers) {
  // The slit's ends add about half its width each to its length.
  for (const char* sides : {"slip", "wall"}) {
    for (const char* inlet : {"{type: pressure, pressure: 0.01}", "{type: velocity, velocity: [1e-4, 0]}"}) {
      const Summary summary = derive(buffered_slit, {fmt::format("boundaries.y_min={}", sides),
                                                     fmt::format("boundaries.y_max={}", sides),
                                                     fmt::format("boundaries.x_min={}", inlet)});
      EXPECT_NEAR(summary.permeability.value_or(0) / slit_darcy, 0.975, 0.02) << sides << inlet;
      EXPECT_NEAR(summary.sample.porosity, 0.5, 1e-9);
      EXPECT_FALSE(summary.bodies[0].has_coefficients);
    }
  }
}

TEST(Permeability, OfAScanLeavesOutItsPadding) {
  const Scratch scratch;
  std::string voxels;
  for (int y = 0; y < 12; ++y)
    voxels += std::string(30, '\0') + std::string(96, y < 3 || y >= 9 ? '\1' : '\0') + std::string(30, '\0');
  write_file(scratch / "slit.raw", voxels);
  const std::string scan =
      fmt::format("bodies=[{{name: rock, voxels: '{}', cells: [156, 12]}}]", (scratch / "slit.raw").string());
  EXPECT_NEAR(derive(buffered_slit, {scan}).permeability.value_or(0) / slit_darcy, 0.975, 0.02);
  const Summary forced = derive(
      buffered_slit,
      {scan, "boundaries.x_min=periodic", "boundaries.x_max=periodic", "forcing.acceleration=[1e-4, 0]"});
  EXPECT_NEAR(forced.permeability.value_or(0) / slit_darcy, 0.975, 0.02);
}

TEST(Permeability, IsAlongTheDirectionThatFlows) {
  for (const char* sides : {"wall", "periodic"}) {
    const Summary summary = derive(
        buffered_slit,
        {"domain={origin: [8, 0], size: [8, 12], spacing: 1}", "forcing.acceleration=[1e-4, -1e-3]",
         fmt::format("boundaries={{x_min: periodic, x_max: periodic, y_min: {0}, y_max: {0}}}", sides)});
    EXPECT_NEAR(summary.permeability.value_or(0) / slit_darcy, 1, 1e-3) << sides;
  }
}

TEST(Permeability, NeedsAThroughFlow) {
  const Summary tank = derive(
      rod_in_tunnel,
      {"boundaries={x_min: wall, x_max: wall, y_min: wall, y_max: wall}", "forcing.acceleration=[0, -0.01]"});
  EXPECT_FALSE(tank.permeability);
  EXPECT_FALSE(has(summary_text(tank), "cd "));
  const Summary plugged = derive(buffered_slit, {"bodies.low.max=[96, 10]", "run.steps=200"});
  EXPECT_FALSE(plugged.permeability);
  EXPECT_EQ(plugged.trust.verdict, Verdict::unsound);
  EXPECT_FALSE(derive(rod_in_tunnel).permeability);
}

TEST(Terminal, ShowsThePressureDropAndTheTorque) {
  const Summary duct = derive(buffered_slit, {"bodies=null", "domain={size: [24, 12], spacing: 1}",
                                              "boundaries.y_min=wall", "boundaries.y_max=wall"});
  EXPECT_NEAR(printed_after(summary_text(duct), "pressure drop"), 0.01, 1e-6);

  // Between cylinders the torque is 4 pi mu omega a^2 b^2 / (b^2 - a^2).
  const Summary rotor =
      derive(rod_in_tunnel, {"boundaries={x_min: wall, x_max: wall, y_min: wall, y_max: wall}",
                             "run={steps: 9000, steady: 1e-4}",
                             "bodies=[{name: b, shape: circle, center: [16, 0], radius: 6, spin: 0.01}, "
                             "{name: cup, shape: circle, center: [16, 0], radius: 15, inside: fluid}]"});
  const std::string text = summary_text(rotor);
  EXPECT_NEAR(printed_after(text, "torque") / (-4 * std::numbers::pi * 0.005 * 36 * 225 / 189), 1, 0.02);
  EXPECT_FALSE(has(text, "cd "));
}

TEST(Probes, InsideASolidHaveNoReading) {
  const Summary summary =
      derive(rod_in_tunnel,
             {"probes=[{name: buried, points: [[16, 0]]}, {name: pair, points: [[16, 3], [12, 0]]}]"});
  EXPECT_TRUE(std::isnan(summary.probes[0].samples[0].pressure));
  EXPECT_TRUE(std::isnan(summary.probes[1].samples[0].velocity.x));
  EXPECT_GT(summary.probes[1].samples[1].pressure, 0.5);
  EXPECT_TRUE(has(summary_text(summary), "inside a solid"));
  EXPECT_TRUE(has(summary_json(summary), "probes.buried: lies inside a solid"));
}

}  // namespace
}  // namespace ostro::test
