// A job driven step by step, and what a run makes of its history: dissipation, averages and error bars.
#include "run/runner.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <numbers>
#include <thread>

#include "run/results/expectations.hpp"
#include "tests/output/scratch.hpp"

namespace ostro::test {
namespace {

Job pulse_job(const std::vector<std::string>& overrides = {}) {
  return parse_job(pulsing_channel, "p.yaml", overrides);
}

std::string error_of(const std::function<void()>& action, ExitCode code) {
  try {
    action();
  } catch (const Error& error) {
    return error.code() == code ? error.what() : "another exit code";
  }
  return "no error";
}

TEST(Runner, StepsAndRunsGiveWhatTheCommandLineGives) {
  const Scratch scratch;
  const Job job = pulse_job({"expect=[{quantity: bodies.rod.cd, at: 3.33, value: 1, tolerance: 1}]"});
  const Summary whole = run_job(job, scratch / "whole");
  Runner runner(job);
  for (const int steps : {0, 1, 50, 50, 399}) runner.step(steps);
  EXPECT_EQ(runner.summary().status, RunStatus::running);
  EXPECT_EQ(runner.bodies().at(0).cd, runner.summary().bodies.at(0).cd);
  EXPECT_EQ(result_numbers(runner.run()), result_numbers(whole));
  EXPECT_EQ(result_numbers(runner.summary()), result_numbers(whole));

  Runner(job).run(scratch / "again");
  EXPECT_EQ(results_in(scratch / "again"), results_in(scratch / "whole"));
}

TEST(Runner, GoesBackToASnapshotOrACheckpoint) {
  const Scratch scratch;
  const Job job = pulse_job({"statistics={from: 1, profiles: [{name: across, along: y}]}"});
  Runner runner(job);
  const auto start = runner.snapshot();
  runner.step(301);
  const auto saved = runner.snapshot();
  runner.save_checkpoint(scratch / "a.ckpt");
  const auto expected = result_numbers(runner.run());
  for (const auto& state : {saved, start}) {
    runner.restore(state);
    EXPECT_EQ(result_numbers(runner.run()), expected);
  }
  Runner other(job);
  other.load_checkpoint(scratch / "a.ckpt");
  EXPECT_EQ(other.simulation().step(), 301);
  EXPECT_EQ(result_numbers(other.run(scratch / "out")), expected);

  Runner thicker(pulse_job({"fluid.viscosity=6e-4"}));
  EXPECT_TRUE(has(error_of([&] { thicker.restore(saved); }, ExitCode::bad_input), "fluid.viscosity"));
  EXPECT_TRUE(has(error_of([&] { thicker.load_checkpoint(scratch / "out"); }, ExitCode::bad_input),
                  "fluid.viscosity"));
  EXPECT_TRUE(
      has(error_of([&] { other.load_checkpoint(scratch / "none"); }, ExitCode::bad_input), "no checkpoint"));
}

TEST(Runner, ADivergenceThrowsTheCommandLinesMessageUntilAStateIsRestored) {
  const Scratch scratch;
  const Job job = parse_job(unstable_cavity, "u.yaml");
  const std::string message = run_job(job, scratch / "out").divergence.value_or(Divergence()).message;
  Runner runner(job);
  const auto start = runner.snapshot();
  EXPECT_EQ(error_of([&] { runner.step(20000); }, ExitCode::diverged), message);
  EXPECT_EQ(error_of([&] { runner.step(1); }, ExitCode::diverged), message);
  EXPECT_EQ(runner.summary().status, RunStatus::diverged);
  runner.restore(start);
  EXPECT_NO_THROW(runner.step(5));
}

TEST(Runner, JobsOnManyThreadsWriteWhatTheyWriteAlone) {
  const Scratch scratch;
  const Job job = pulse_job({"run.steps=300", "output.every_steps=20"});
  {
    std::vector<std::jthread> threads;
    for (const char* name : {"a", "b", "c", "d"})
      threads.emplace_back([&, name] { run_job(job, scratch / name); });
  }
  run_job(job, scratch / "alone");
  for (const char* name : {"a", "b", "c", "d"})
    EXPECT_EQ(results_in(scratch / name), results_in(scratch / "alone"));
}

TEST(Report, EndsEveryRunAndFramesGoOnAcrossAResume) {
  const Scratch scratch;
  const auto run = [&](const char* folder, const std::string& steps, bool stops = false) {
    return run_job(pulse_job({"output={images: [{name: p, field: pressure, every_steps: 40, width: 200}]}",
                              "run.steps=" + steps}),
                   scratch / folder, EarlierRun::resume, {.should_stop = [&] { return stops; }});
  };
  EXPECT_EQ(run("out", "130", true).status, RunStatus::interrupted);
  EXPECT_TRUE(has(read_file(scratch / "out/report.html"), "interrupted"));
  run("out", "57");
  run("out", "130");
  run("unbroken", "130");
  EXPECT_EQ(results_in(scratch / "out"), results_in(scratch / "unbroken"));
  run_job(parse_job(unstable_cavity, "u.yaml"), scratch / "diverged");
  EXPECT_TRUE(has(read_file(scratch / "diverged/report.html"), "the flow diverged"));
}

TEST(Report, AFailureToDrawIsAWarningAndLosesNoResult) {
  const Scratch scratch;
  fs::create_directory(scratch / "out");
  write_file(scratch / "out/report.html", "mine");
  write_file(scratch / "out/images", "no folder");
  const Summary summary = run_job(pulse_job({"output.report=true", "run.steps=30"}), scratch / "out");
  EXPECT_EQ(summary.status, RunStatus::finished);
  EXPECT_EQ(read_file(scratch / "out/report.html"), "mine");
  for (const char* warning : {"no report was written", "the pictures are incomplete"})
    EXPECT_TRUE(has(read_file(scratch / "out/summary.json"), warning)) << warning;
}

/// A shear wave. Left alone its energy is 1e-6 exp(-2 nu k^2 t), with 2 nu k^2 = 30.8 /s.
constexpr const char* shear_wave = R"yaml(
domain: {size: [0.004, 0.016], spacing: 0.0005}
fluid: {viscosity: 1e-4}
reference: {velocity: 0.2, length: 0.004}
numerics: {time_step: 2.5e-4, precision: fp64}
boundaries: {x_min: periodic, x_max: periodic, y_min: periodic, y_max: periodic}
initial: {velocity: [0.002 * sin(2 * pi * y / 0.016), 0]}
run: {until: 0.06}
output: {fields: [], history: {every_steps: 4}, report: false}
execution: {backend: cpu, threads: 1, steps_per_pass: 1}
)yaml";

TEST(Dissipation, OfAShearWaveFollowsTheoryInBothForms) {
  const Scratch scratch;
  const auto run = [&](const char* folder, const std::string& time) {
    return run_job(
        parse_job(shear_wave, "wave.yaml",
                  {"expect=[{quantity: flow.kinetic_energy, at: " + time +
                   ", value: 0, tolerance: 1}, {quantity: dissipation / flow.viscous_dissipation, at: " +
                   time + ", value: 0, tolerance: 1}]"}),
        scratch / folder, EarlierRun::resume);
  };
  const double rate = 2 * 1e-4 * std::pow(2 * std::numbers::pi / 0.016, 2);
  const auto exact = [&](double time) { return rate * 1e-6 * std::exp(-rate * time); };
  const Summary summary = run("out", "0.0305");
  // The fit's window is 4 ms long.
  EXPECT_NEAR(summary.flow_value("dissipation") / exact(0.058), 1, 0.01);
  EXPECT_NEAR(summary.flow_value("viscous_dissipation") / exact(0.06), 1, 0.02);
  EXPECT_LT(summary.flow_value("peak_dissipation_time"), 0.004);
  EXPECT_NEAR(summary.flow_value("peak_dissipation") / exact(summary.flow_value("peak_dissipation_time")), 1,
              0.02);
  EXPECT_EQ(read_columns(scratch / "out/history.csv")["dissipation"].size(), 61U);
  EXPECT_NEAR(summary.expectations.at(0).actual * rate / exact(0.0305), 1, 0.01);
  // A time that the run did not know of is read from the table.
  const Summary later = run("out", "0.0205");
  EXPECT_NEAR(later.expectations.at(0).actual * rate / exact(0.0205), 1, 0.01);
  EXPECT_NEAR(later.expectations.at(1).actual, std::exp(rate * 0.002), 0.02);
  EXPECT_FALSE(run("out", "0.07").expectations.at(0).passed);
}

/// Between walls 16 mm apart, a steady push gives a parabola of mean 12 mm/s, within a few times h^2 / (pi^2
/// nu) = 0.26 s.
constexpr const char* pushed_channel = R"yaml(
domain: {size: [0.004, 0.016], spacing: 0.001}
fluid: {viscosity: 1e-4}
reference: {velocity: 0.012, length: 0.004}
numerics: {time_step: 0.002, precision: fp64}
boundaries: {x_min: periodic, x_max: periodic, y_min: wall, y_max: wall}
forcing: {acceleration: [0.05625, 0]}
statistics: {from: auto, every_steps: 10, profiles: [{name: across, along: y}]}
run: {until: 12}
output: {fields: [mean_velocity, reynolds_stress, vorticity], every: 4, report: false}
execution: {backend: cpu, threads: 1, steps_per_pass: 1}
)yaml";

TEST(Averages, LeaveOutTheTransientByThemselves) {
  const Scratch scratch;
  const Summary summary = run_job(parse_job(pushed_channel, "c.yaml"), scratch / "out");
  auto numbers = summary_numbers(summary);
  EXPECT_GT(numbers.at("averages.from"), 1);
  EXPECT_LT(numbers.at("averages.from"), 4);
  EXPECT_NEAR(numbers.at("profiles.across.bulk_velocity[0]") / 0.012, 1 + 0.5 / 256, 1e-3);
  EXPECT_LT(numbers.at("profiles.across.peak_rms_velocity[0]"), 2e-5);
  auto table = read_columns(scratch / "out/profiles/across.csv");
  ASSERT_EQ(table["y"].size(), 16U);
  for (std::size_t row = 0; row < 16; ++row)
    EXPECT_NEAR(table["velocity_x"][row], 0.05625 / 2e-4 * table["y"][row] * (0.016 - table["y"][row]), 2e-5);
  for (const fs::path& file : listed_in(scratch / "out/fields.pvd"))
    EXPECT_TRUE(has(read_file(file), "Name=\"reynolds_stress\" NumberOfComponents=\"6\""));
}

TEST(Averages, OfAnOscillatingPlugHaveItsVarianceAndSurviveARestart) {
  // Without walls u = 0.01 sin(2 pi t).
  const Scratch scratch;
  const auto run = [&](const char* folder, const std::string& until) {
    return run_job(
        parse_job(pushed_channel, "c.yaml",
                  {"boundaries.y_min=periodic", "boundaries.y_max=periodic", "statistics.from=1.01",
                   "forcing.acceleration=[0.02 * pi * cos(2 * pi * t), 0]", "run.until=" + until}),
        scratch / folder, EarlierRun::resume);
  };
  const Summary unbroken = run("unbroken", "5");
  auto numbers = summary_numbers(unbroken);
  EXPECT_EQ(numbers.at("averages.samples"), 200);
  EXPECT_NEAR(numbers.at("profiles.across.peak_rms_velocity[0]") / (0.01 / std::sqrt(2)), 1, 1e-3);
  EXPECT_NEAR(numbers.at("flow.statistics.kinetic_energy.mean") / (1e-4 / 4), 1, 1e-2);
  EXPECT_TRUE(has(summary_json(run("out", "0.5")), "before the first sample"));
  // The third period is begun only by a run that will complete it.
  EXPECT_EQ(summary_numbers(run("cut", "3.346")).at("averages.samples"), 100);
  EXPECT_NEAR(
      summary_numbers(run("cut", "6.5")).at("profiles.across.peak_rms_velocity[0]") / (0.01 / std::sqrt(2)),
      1, 1e-3);
  run("out", "2.002");
  EXPECT_EQ(result_numbers(run("out", "5")), result_numbers(unbroken));
  EXPECT_EQ(results_in(scratch / "out"), results_in(scratch / "unbroken"));
}

TEST(Confidence, StopsARunAtTheSameStepAfterAResume) {
  const Scratch scratch;
  const auto run = [&](const char* folder, int steps) {
    return run_job(
        pulse_job({"run={confidence: {bodies.rod.cd: 0.5%, boundaries.x_min.pressure: 5%}, steps: " +
                       std::to_string(steps) + "}",
                   "output={fields: [], report: false}", "probes=null"}),
        scratch / folder, EarlierRun::resume);
  };
  const Summary unbroken = run("unbroken", 100'000);
  EXPECT_EQ(unbroken.status, RunStatus::converged);
  EXPECT_LT(unbroken.steps, 20'000);
  ASSERT_EQ(unbroken.confidence.size(), 2U);
  for (const ConfidenceResult& result : unbroken.confidence) EXPECT_TRUE(result.is_met());
  EXPECT_TRUE(has(summary_text(unbroken), " +- "));

  EXPECT_TRUE(has(summary_json(run("out", 1234)), "run.confidence: "));
  for (int again = 0; again < 2; ++again)
    EXPECT_EQ(result_numbers(run("out", 100'000)), result_numbers(unbroken));
}

TEST(Confidence, AQuantityWithoutAnErrorBarIsRefused) {
  const auto fault = [](const std::string& setting) {
    return error_of([&] { check_expectation_paths(pulse_job({setting})); }, ExitCode::bad_input);
  };
  EXPECT_TRUE(has(fault("run.confidence={flow.kinetic_enrgy: 1%}"), "did you mean 'flow.kinetic_energy'"));
  EXPECT_TRUE(has(fault("expect=[{quantity: flow.porosity, at: 1, value: 1, tolerance: 1}]"),
                  "history.csv will have no"));
}

}  // namespace
}  // namespace ostro::test
