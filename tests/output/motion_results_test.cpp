// What a run reports of bodies that move, and how it ends.
#include <gtest/gtest.h>

#include <cmath>
#include <numbers>

#include "run/runner.hpp"
#include "tests/output/scratch.hpp"

namespace ostro::test {
namespace {

Job moving_job(const std::string& text, const std::vector<std::string>& overrides = {}) {
  return parse_job(text + "output: {report: false}\nexecution: {backend: cpu, threads: 1}\n", "case.yaml",
                   overrides);
}

constexpr const char* rotor_in_cup = R"yaml(
domain: {origin: [-2.1, -2.1], size: [4.2, 4.2], spacing: 0.1}
fluid: {viscosity: 0.2, density: 3}
boundaries: {x_min: wall, x_max: wall, y_min: wall, y_max: wall}
bodies:
  - {name: rotor, shape: circle, center: [0, 0], radius: 1, motion: {spin: -0.5}}
  - {name: cup, shape: circle, center: [0, 0], radius: 2, inside: fluid}
)yaml";

constexpr const char* rod_in_box = R"yaml(
domain: {size: [4, 4], spacing: 0.1}
fluid: {viscosity: 0.05, density: 2}
boundaries: {x_min: wall, x_max: wall, y_min: wall, y_max: wall}
bodies: [{name: rod, shape: circle, center: [2, 2], radius: 0.5}]
)yaml";

TEST(MotionResults, ARotorHasCouettesPowerAndEndsByItself) {
  const Summary summary = Runner(moving_job(rotor_in_cup)).run();
  auto found = summary_numbers(summary);
  const double torque = 4 * std::numbers::pi * 0.6 * 0.5 * 4 / 3, turns = 0.5 / (2 * std::numbers::pi);
  EXPECT_EQ(summary.status, RunStatus::converged);
  EXPECT_EQ(summary.trust.verdict, Verdict::sound) << summary_text(summary);
  EXPECT_NEAR(found["bodies.rotor.statistics.torque.mean"] / torque, 1, 0.03);
  EXPECT_NEAR(
      found["bodies.rotor.statistics.power_number.mean"] * 3 * std::pow(turns, 3) * 16 / (0.5 * torque), 1,
      0.03);
  EXPECT_NEAR(found["flow.torque_balance"], 1, 0.01);
  EXPECT_NEAR((summary.time - found["bodies.rotor.statistics.from"]) * turns,
              found["bodies.rotor.statistics.periods"], 1e-6);
}

// The flow is the same at every test, since those lie whole periods apart.
TEST(MotionResults, AShakenRodIsNeverSteadyAndHasItsFirstFourierMode) {
  const Scratch scratch;
  const double rate = 2 * std::numbers::pi / 1.92, speed = 0.05 * rate;
  const Summary summary =
      run_job(moving_job(rod_in_box,
                         {"bodies.rod.motion={displacement: [0, 0.05 * sin(2 * pi * t / 1.92)], ramp: 1.92}",
                          "numerics.time_step=0.005", "run={steps: 7680, steady: 0.01}",
                          "statistics.from=30.72", "output.history.every_steps=8"}),
              scratch / "out");
  auto columns = read_columns(scratch / "out/history.csv");
  double with_velocity = 0, with_place = 0;
  constexpr std::size_t rows = 4 * 384 / 8;
  for (std::size_t row = columns["time"].size() - rows; row < columns["time"].size(); ++row) {
    const double phase = rate * (columns["time"][row] - 0.0025), force = columns["bodies.rod.force_y"][row];
    with_velocity += 2 * force * std::cos(phase) / rows;
    with_place += 2 * force * std::sin(phase) / rows;
  }
  auto found = summary_numbers(summary);
  EXPECT_EQ(summary.status, RunStatus::finished);
  EXPECT_NEAR(found["bodies.rod.morison.cd"] * 8 / (3 * std::numbers::pi) * speed * speed / -with_velocity, 1,
              0.01);
  EXPECT_NEAR(found["bodies.rod.morison.ci"] * std::numbers::pi / 2 * speed * rate / with_place, 1, 0.01);
  EXPECT_NEAR(found["bodies.rod.statistics.position.amplitude[1]"], 0.05, 1e-4);
  EXPECT_NEAR(found["bodies.rod.statistics.position.frequency[1]"], 1 / 1.92, 1e-4);
}

TEST(MotionResults, AHeavyRodSwingsAtItsSpringsFrequency) {
  auto found = summary_numbers(
      Runner(moving_job(rod_in_box,
                        {"bodies.rod.motion={free: [x], mass: 1e4, stiffness: 1e4, velocity: [0.2, 0]}",
                         "run.until=40"}))
          .run());
  EXPECT_NEAR(found["bodies.rod.statistics.position.frequency[0]"] * 2 * std::numbers::pi, 1, 0.002);
  EXPECT_NEAR(found["bodies.rod.statistics.position.amplitude[0]"], 0.2, 0.004);
  EXPECT_NEAR(found["bodies.rod.statistics.position.mean[0]"], 2, 0.001);
}

TEST(MotionResults, AFallingRodEndsTheRunOnTheFloor) {
  const Summary summary = Runner(moving_job(rod_in_box, {"bodies.rod.motion={free: true, density: 6}",
                                                         "forcing.gravity=[0, -1]"}))
                              .run();
  EXPECT_EQ(summary.status, RunStatus::steady);
  EXPECT_NEAR(summary_numbers(summary)["bodies.rod.position[1]"], 0.5, 0.1);
}

TEST(MotionResults, ADepartureEndsTheRunAndItsResults) {
  const Scratch scratch;
  std::vector<std::string> settings{"bodies.rod.motion={velocity: [0.5, 0]}", "boundaries.x_max=pressure",
                                    "run.until=20"};
  const Job job = moving_job(rod_in_box, settings);
  const Summary summary = run_job(job, scratch / "whole");
  ASSERT_EQ(summary.status, RunStatus::departed);
  EXPECT_TRUE(has(summary_text(summary), "'rod' left the domain through x_max"));
  auto found = result_numbers(summary);
  EXPECT_EQ(found["bodies.rod.position[0]"], found["departure.position[0]"]);
  EXPECT_EQ(found["bodies.rod.statistics.position.max[0]"], found["departure.position[0]"]);
  EXPECT_NEAR(read_columns(scratch / "whole/history.csv")["time"].back(), found["departure.time"], 1e-9);

  settings.back() = "run.until=2";
  run_job(moving_job(rod_in_box, settings), scratch / "parts");
  std::string warnings;
  for (int again = 0; again < 2; ++again) {
    const RunCallbacks callbacks{.warning = [&](const std::string& text) { warnings += text; }};
    EXPECT_EQ(result_numbers(run_job(job, scratch / "parts", EarlierRun::resume, callbacks)), found);
    EXPECT_EQ(has(warnings, "cannot go on: 'rod' left"), again == 1);
    EXPECT_EQ(read_file(scratch / "parts/history.csv"), read_file(scratch / "whole/history.csv"));
  }
}

}  // namespace
}  // namespace ostro::test
