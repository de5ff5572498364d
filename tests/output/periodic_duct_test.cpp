// Periodic ducts as a user writes them: held at a bulk velocity, and turbulent by themselves.
#include <gtest/gtest.h>

#include "run/changed_case.hpp"
#include "run/run.hpp"
#include "tests/output/scratch.hpp"

namespace ostro::test {
namespace {

constexpr const char* held_pipe = R"yaml(
parameters: {Re: 20}
domain: {origin: [0, -0.5625, -0.5625], size: [0.0625, 1.125, 1.125], spacing: 1 / 32}
fluid: {viscosity: 1 / Re, density: 1000}
boundaries: {x_min: periodic, x_max: periodic, y_min: wall, y_max: wall, z_min: wall, z_max: wall}
bodies: [{name: pipe, shape: cylinder, from: [-1, 0, 0], to: [2, 0, 0], radius: 0.5, inside: fluid}]
forcing: {bulk_velocity: [100 cm/s, 0, 0]}
run: {steps: 6000, steady: 1e-4}
output: {fields: [], surfaces: false, report: false}
execution: {backend: cpu, threads: 1, steps_per_pass: 1}
)yaml";

/// The half-height is 1, and Re is on the bulk velocity and the whole height.
constexpr const char* held_channel = R"yaml(
parameters: {Re: 40000}
domain: {size: [4, 2, 2], spacing: 1 / 8}
fluid: {viscosity: 2 / Re}
boundaries: {x_min: periodic, x_max: periodic, y_min: wall, y_max: wall, z_min: periodic, z_max: periodic}
forcing: {bulk_velocity: [1, 0, 0]}
run: {steps: 1000}
output: {fields: [], report: false}
execution: {backend: cpu, threads: 1, steps_per_pass: 1}
)yaml";

class PeriodicDuct : public testing::Test {
 protected:
  static Job duct(const char* text, const std::vector<std::string>& overrides = {}) {
    return parse_job(text, "duct.yaml", overrides);
  }
  Summary run(const char* folder, const Job& job) {
    return run_job(job, scratch / folder, EarlierRun::resume);
  }
  static std::string refusal(const std::vector<std::string>& overrides) {
    try {
      duct(held_channel, overrides);
    } catch (const Error& error) {
      return error.what();
    }
    return "not refused";
  }

  Scratch scratch;
};

TEST_F(PeriodicDuct, APipeOf32CellsHasHagenPoiseuillesFriction) {
  const Summary summary = run("out", duct(held_pipe));
  EXPECT_EQ(summary.status, RunStatus::steady);
  EXPECT_EQ(summary.trust.of("flow.pressure_gradient"), Verdict::sound);
  EXPECT_NEAR(summary.flow_value("pressure_gradient") / (1000 * 32 / 20.0), 1, 3e-3);
  EXPECT_EQ(read_columns(scratch / "out" / "history.csv")["driving_acceleration"].size(),
            read_columns(scratch / "out" / "history.csv")["time"].size());
}

TEST_F(PeriodicDuct, ThePermeabilityIsThatUnderAGivenForce) {
  const std::vector<std::string> array{
      "domain={size: [1, 1], cells: [24, 24]}",
      "boundaries={x_min: periodic, x_max: periodic, y_min: periodic, y_max: periodic}",
      "bodies=[{name: rod, shape: circle, center: [0.5, 0.5], radius: 0.3}]", "parameters.Re=1"};
  const auto permeability = [&](const char* folder, const char* forcing) {
    std::vector<std::string> overrides = array;
    overrides.emplace_back(forcing);
    return run(folder, duct(held_pipe, overrides)).permeability.value_or(0);
  };
  EXPECT_NEAR(permeability("held", "forcing={bulk_velocity: [0.1, 0]}") /
                  permeability("forced", "forcing={acceleration: [7, 0]}"),
              1, 1e-3);
}

TEST_F(PeriodicDuct, TheMeanForceIsOverAllStepsHoweverRareTheSamples) {
  Runner runner(duct(held_channel, {"statistics.from=0", "output.history.every_steps=700"}));
  runner.step(1000);
  const Simulation& simulation = runner.simulation();
  const double mean = summary_numbers(runner.summary()).at("flow.statistics.driving_acceleration.mean");
  EXPECT_NEAR(mean * simulation.time() / simulation.driving_impulse(), 1, 1e-9);
  EXPECT_GT(std::abs(mean / simulation.driving_acceleration() - 1), 1e-3);
}

TEST_F(PeriodicDuct, AResumedRunAndTheResolvedCaseEqualAnUnbrokenOne) {
  const std::string rows = "output.history.every_steps=100";
  const Summary unbroken = run("unbroken", duct(held_channel, {rows, "run.steps=600"}));
  run("out", duct(held_channel, {rows, "run.steps=240"}));
  run("out", duct(held_channel, {rows, "run.steps=331"}));
  EXPECT_EQ(result_numbers(run("out", duct(held_channel, {rows, "run.steps=600"}))),
            result_numbers(unbroken));
  EXPECT_EQ(results_in(scratch / "out"), results_in(scratch / "unbroken"));
  EXPECT_EQ(run("again", load_job(scratch / "out" / "case.yaml")).state_hash, unbroken.state_hash);
}

TEST_F(PeriodicDuct, ARunThatBeganAtRestResumesWithoutEddies) {
  const std::string force = "forcing={acceleration: [0.0025, 0, 0]}", rest = "initial.velocity=[0, 0, 0]";
  run("out", duct(held_channel, {force, rest, "run.steps=10"}));
  EXPECT_EQ(run("out", duct(held_channel, {force, "run.steps=20"})).state_hash,
            run("unbroken", duct(held_channel, {force, rest, "run.steps=20"})).state_hash);
}

TEST_F(PeriodicDuct, AProgramChangesTheSpeedButNotTheDirection) {
  Runner runner(duct(held_pipe));
  ChangedCase changes(runner);
  EXPECT_THROW(changes.set("forcing.bulk_velocity", "[-1, 0, 0]"), Error);
  EXPECT_THROW(changes.set("forcing.acceleration", "[1, 0, 0]"), Error);
  changes.set("forcing.bulk_velocity", "[0.5, 0, 0]");
  runner.step(2000);
  EXPECT_NEAR(runner.simulation().driving_acceleration() / (0.5 * 32 / 20), 1, 3e-3);
}

TEST_F(PeriodicDuct, ADriveThatCannotWorkIsRefused) {
  EXPECT_TRUE(has(refusal({"forcing.bulk_velocity=[1, 1, 0]"}), "y, which is not periodic"));
  EXPECT_TRUE(has(refusal({"forcing.bulk_velocity=[0, 0, 0]"}), "no direction"));
  EXPECT_TRUE(has(refusal({"forcing.acceleration=[1, 0, 0]"}), "sets the force"));
  EXPECT_TRUE(has(refusal({"forcing=null", "initial.velocity=developed"}), "a developed flow needs"));
  EXPECT_EQ(refusal({"forcing.acceleration=[0, -9.81, 0]"}), "not refused");
  EXPECT_THROW(
      run("out", duct(held_channel, {"bodies=[{name: dam, shape: box, min: [1, -1, -1], max: [2, 3, 3]}]"})),
      Error);
}

// Lee and Moser (2015, J. Fluid Mech. 774, 395) found Re_tau 1000 at Re 40,000, and 5186 at 250,000.
TEST_F(PeriodicDuct, TheEstimateHasTheFrictionOfTurbulence) {
  const auto estimate = [](const std::vector<std::string>& overrides) {
    return estimate_flow(duct(held_channel, overrides).flow).periodic;
  };
  EXPECT_NEAR(estimate({}).friction_velocity / (1000.0 / 20000), 1, 0.03);
  EXPECT_NEAR(estimate({"parameters.Re=250000"}).friction_velocity / (5186.0 / 125000), 1, 0.03);
  EXPECT_NEAR(estimate({"forcing={acceleration: [0.05^2, 0, 0]}"}).mean_speed, 1, 0.03);
  // The same channel lies at 27 degrees between the images of one slab.
  const PeriodicFlow inclined = estimate({"domain={size: [5, 2.5, 1], spacing: 1 / 8}",
                                          "boundaries.y_min=periodic", "boundaries.y_max=periodic",
                                          ("bodies=[{name: slab, shape: polygon, points: [[0, 1], [5, 3.5], "
                                           "[5, 6 - sqrt(5)], [0, 3.5 - sqrt(5)]]}]"),
                                          "forcing.bulk_velocity=[2 / sqrt(5), 1 / sqrt(5), 0]"});
  EXPECT_TRUE(inclined.needs_eddies);
  EXPECT_NEAR(inclined.reynolds / 80000, 1, 0.03);
  EXPECT_NEAR(inclined.friction_velocity / estimate({}).friction_velocity, 1, 0.01);
}

TEST_F(PeriodicDuct, OnlyATurbulentOneThatNothingTripsGetsEddies) {
  const auto has_eddies = [](const std::vector<std::string>& overrides) {
    return duct(held_channel, overrides).flow.perturbation.has_value();
  };
  EXPECT_TRUE(has_eddies({}));
  EXPECT_TRUE(has_eddies({"forcing={acceleration: [0.0025, 0, 0]}"}));
  EXPECT_TRUE(has_eddies({"forcing=null", "boundaries.y_max={type: wall, velocity: [1, 0, 0]}"}));
  EXPECT_TRUE(has_eddies({"initial.velocity=[y * (2 - y), 0, 0]"}));
  EXPECT_FALSE(has_eddies({"initial.velocity=[1, 0, 0.1 * sin(pi * x)]"}));
  EXPECT_FALSE(has_eddies({"initial.perturbation=0"}));
  EXPECT_FALSE(has_eddies({"parameters.Re=1000"}));
  EXPECT_FALSE(has_eddies({"bodies=[{name: rib, shape: box, min: [1, -1, -1], max: [1.5, 0.5, 3]}]"}));
}

// The energy across the stream stays of the order of the friction velocity's square only in turbulence.
TEST_F(PeriodicDuct, ACoarseChannelTurnsTurbulentByItself) {
  const Summary summary =
      run("out", duct(held_channel, {"run={until: 130}", "checkpoint=false", "numerics.lattice_velocity=0.1",
                                     "statistics.profiles=[{name: across, along: y}]"}));
  const auto numbers = summary_numbers(summary);
  EXPECT_GE(numbers.at("flow.statistics.from"), 64);
  EXPECT_NEAR(numbers.at("profiles.across.bulk_velocity[0]"), 1, 1e-3);
  const double friction_velocity = std::sqrt(numbers.at("flow.statistics.driving_acceleration.mean"));
  EXPECT_GT(numbers.at("profiles.across.peak_rms_velocity[1]"), 0.5 * friction_velocity);
  EXPECT_LT(numbers.at("profiles.across.peak_velocity[0]"), 1.3);
}

}  // namespace
}  // namespace ostro::test
