// Reading `motion`, and the paths that it prescribes.
#include <cmath>
#include <numbers>

#include "io/case/live_job.hpp"
#include "setup/motion/path.hpp"
#include "tests/case/sample_case.hpp"

namespace ostro {
namespace {

Job job_moving(const std::string& motion, int dimensions = 2, Overrides more = {}) {
  const std::string shape =
      dimensions == 2 ? "circle, center: [0.5, 0.5]" : "sphere, center: [0.5, 0.5, 0.5]";
  more.insert(more.begin(), {"bodies.a={shape: " + shape + ", radius: 0.2, motion: " + motion + "}",
                             "reference.velocity=1", "run.until=3"});
  return load_text(dimensions == 2 ? periodic_square : periodic_cube, more);
}

Body body_moving(const std::string& motion, int dimensions = 2) {
  return job_moving(motion, dimensions).flow.bodies[0];
}

TEST(MotionKeys, AFreeBodyTakesUnitsAndGravityWithoutHeat) {
  const Job job =
      job_moving("{free: [y, RZ], mass: 2500 g/m, stiffness: 2.37, angular_damping: 2 N s, spin: 60 rpm}", 2,
                 {"forcing.gravity=[0, -9.81]"});
  const FreeMotion free = job.flow.bodies[0].motion.value().free.value();
  EXPECT_TRUE((free.translates == Bool3{false, true, false} && free.rotates == Bool3{false, false, true}));
  EXPECT_EQ((std::array{free.mass.value(), free.stiffness.y, free.angular_damping.z, free.gravity.y}),
            (std::array{2.5, 2.37, 2.0, -9.81}));
  EXPECT_NEAR(free.initial_spin.z, 2 * std::numbers::pi, 1e-12);
  EXPECT_EQ(load_text(job.resolved_yaml).physics, job.physics);
  EXPECT_EQ(job_moving("{free: true, density: 3}").physics,
            job_moving("{free: [rz, x, y], density: 3}").physics);
}

TEST(MotionKeys, WhatCannotWorkIsRefused) {
  for (const auto& [motion, cause] : std::vector<std::pair<std::string, std::string>>{
           {"{free: true}", "'density' or its 'mass'"},
           {"{free: true, mass: 1, angle: t}", "motion.angle: is for a prescribed path"},
           {"{free: [z], mass: 1}", "the case is 2D"},
           {"{mass: 1}", "add 'free: true'"},
           {"{displacement: [x * t, 0]}", "may vary with t only"},
           {"{displacement: ['t < 1.25 ? 0 : 0.1', 0]}", "jumps at t = 1.25 s"},
           {"{angle: [[0, 0], [1, 0], [1, 2]]}", "cannot jump"},
           {"{angle: [[0, 0], [1, 2]], repeat: true}", "would jump from 2 back to 0"},
           {"{displacement: [[0, 0], [1, 2]]}", "must be [t, x, y]"},
           {"{}, spin: 1", "move it into 'motion'"},
           {"{}, wall_model: log_law", "no wall model"}})
    EXPECT_TRUE(mentions(refusal_of([&] { job_moving(motion); }), cause));
  const Overrides jet{"openings.jet={type: pressure, center: [0.7, 0.5], normal: [1, 0], radius: 0.05}"};
  EXPECT_TRUE(
      mentions(refusal_of([&] { job_moving("{spin: 1}", 2, jet); }), "lies on body 'a', which moves"));
  LiveJob free(job_moving("{free: true, mass: 1}"));
  EXPECT_TRUE(mentions(refusal_of([&] { free.read("bodies.a.spin", "1"); }), "the flow moves a free body"));
}

TEST(MotionKeys, ASpinThatCannotSlideIsAMotion) {
  const std::string blade = "bodies.a={shape: box, min: [0.2, 0.45], max: [0.8, 0.55], ";
  const Job job = load_text(periodic_square, {blade + "spin: 2}"});
  EXPECT_EQ(job.physics, load_text(periodic_square, {blade + "motion: {spin: 2}}"}).physics);
  EXPECT_EQ(job.physics, load_text(job.resolved_yaml).physics);
  const Job triangle =
      load_text(periodic_square,
                {"bodies.a={shape: polygon, points: [[0.8, 0.5], [0.35, 0.7], [0.35, 0.3]], spin: 2}"});
  EXPECT_LT(norm(triangle.flow.bodies[0].center - Vec3{0.5, 0.5, 0}), 1e-3);
  LiveJob live(job);
  live.keep(live.read("bodies.a.spin", std::array{0.0}));
  EXPECT_TRUE(load_text(live.changed().resolved_yaml).flow.bodies[0].moves());
  EXPECT_TRUE(mentions(load_text(periodic_square, {blade + "velocity: [0.1, 0]}"}).warnings.at(0),
                       "to move the body"));
}

TEST(MotionKeys, AllFormsOfATableAgree) {
  ScratchFolder folder;
  const auto physics = [](const std::string& table) {
    return job_moving("{displacement: " + table + "}").physics;
  };
  const auto rows = physics("[[0, 0, 0], [500 ms, 0, 2 cm], [1, 0, 0.05]]");
  EXPECT_EQ(rows, physics("[0, [[0, 0], [0.5, 0.02], [1, 0.05]]]"));
  EXPECT_EQ(rows, physics(folder.write("a.csv", "y [mm];x [mm];t [ms]\n0;0;0\n20;0;500\n50;0;1000\n")));
  EXPECT_EQ(rows, physics(folder.write("b.csv", "time,dy\n0,0\n0.5,0.02\n1,0.05\n")));
  EXPECT_EQ(rows, physics("[0, " + folder.write("c.csv", "0 0\n0.5 0.02\n1 0.05\n") + "]"));
  EXPECT_TRUE(
      mentions(refusal_of([&] { physics(folder.write("d.csv", "t,x,y\n0,,0\n1,,0.1\n")); }), "no numbers"));
  EXPECT_NE(rows, physics("[" + folder.write("c.csv", "0 0\n0.5 0.02\n1 0.05\n") + ", 0]"));
}

TEST(MotionPath, RatesAreExactAtEveryScaleOfTime) {
  for (const double omega : {1e-2, 6.0, 1e4}) {
    Body body{.motion = Motion{}};
    body.motion.value().displacement[0].formula = Expression("sin(w * sqrt(t)^2 + 0.3)", {{"w", omega}});
    for (const double phase : {1e-3, 0.1, 1.27, 40.0, 5000.0})
      EXPECT_NEAR(state_on_path(body, phase / omega).velocity.x / omega, std::cos(phase + 0.3), 1e-8)
          << omega << " " << phase;
    EXPECT_NEAR(state_on_path(body, 0).velocity.x / omega, std::cos(0.3), 1e-7) << omega;
  }
}

TEST(MotionPath, EveryPointMovesAtItsVelocity) {
  const Body body = body_moving(
      "{displacement: [0.1 * cos(t), [[0, 0], [1, 0.1], [3, 0]], 0], velocity: [0, 0, 0.2], "
      "angle: [cos(2 * t), t, 0.5], spin: [0, 1, 2], ramp: 1.5}",
      3);
  constexpr Vec3 own{0.1, -0.2, 0.3};
  constexpr double width = 1e-5;
  for (const double time : {0.3, 1.2, 2.5}) {
    const BodyState state = state_on_path(body, time);
    const Vec3 moved =
        state_on_path(body, time + width).to_domain(own) - state_on_path(body, time - width).to_domain(own);
    EXPECT_LT(norm(moved / (2 * width) - state.velocity_at(state.rotation(own))), 1e-8) << time;
  }
  const BodyState start = state_on_path(body, 0);
  EXPECT_EQ((std::array{start.position, start.angle, start.velocity, start.spin}),
            (std::array{Vec3{0.6, 0.5, 0.5}, Vec3{1, 0, 0.5}, Vec3{}, Vec3{}}));
  EXPECT_NEAR(state_on_path(body, 2.5).position.z, 0.5 + 0.2 * (2.5 - 0.75), 1e-12);
}

TEST(MotionPath, ATableHasNoKinkAndNoOvershoot) {
  const Body body = body_moving(
      "{angle: [[0, 0], [0.5, 0.1], [0.6, 0.9], [1, 1], [1.5, 1], [1.7, -0.2], [2, 0]], repeat: true}");
  BodyState before = state_on_path(body, 0);
  for (int step = 1; step <= 50'000; ++step) {
    const BodyState state = state_on_path(body, 1e-4 * step);
    ASSERT_TRUE(state.angle.z >= -0.2 - 1e-12 && state.angle.z <= 1 + 1e-12) << step;
    ASSERT_LT(std::abs(state.spin.z - before.spin.z), 0.05) << step;
    before = state;
  }
  EXPECT_NEAR(state_on_path(body, 4.6).angle.z, 0.9, 1e-12);
}

// The B-spline of the samples of a straight line is that line, two intervals later.
TEST(MotionPath, PlacesThatAreSetInARhythmGiveASteadyVelocity) {
  Body body{.motion = Motion{.spin = {0, 0, 0.01}}};
  PathAnchor anchor;
  for (int time = 0; time < 500; time += 10) {
    Motion next = body.motion.value();
    next.displacement[1].formula = 0.03 * time;
    if (time == 200) next.spin.z = -0.02;
    anchor = anchor_for_change(body, anchor, next, time, 1);
    body.motion = next;
  }
  for (const double time : {490.0, 493.3, 499.0}) {
    const BodyState state = state_on_path(body, time, anchor);
    EXPECT_NEAR(state.velocity.y, 0.03, 1e-12);
    EXPECT_NEAR(state.position.y, 0.03 * (time - 20), 1e-10);
    EXPECT_NEAR(state.rotation({1, 0, 0}).y, std::sin(2 - 0.02 * (time - 200)), 1e-12);
  }
  EXPECT_EQ(state_on_path(body, 520, anchor).position.y, 0.03 * 490);
}

}  // namespace
}  // namespace ostro
