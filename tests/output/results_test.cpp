// The numbers that a run reports, against theory.
#include <gtest/gtest.h>

#include <cmath>
#include <numbers>

#include "io/support/csv_table.hpp"
#include "run/results/expectations.hpp"
#include "run/run.hpp"
#include "tests/output/scratch.hpp"

namespace ostro::test {
namespace {

/// A gap of 12 mm in a box 16 mm high. Driven by 0.02 m/s^2 its mean speed is g h^2 / (12 nu) = 2.4 mm/s.
constexpr const char* slit_flow = R"yaml(
domain: {size: [0.024, 0.016], spacing: 0.001}
fluid: {viscosity: 1e-4, density: 800}
reference: {velocity: 0.0024, length: 0.012}
numerics: {tau: 0.9, precision: fp64}
boundaries: {x_min: periodic, x_max: periodic, y_min: periodic, y_max: periodic}
bodies: [{name: thick-wall, shape: box, min: [-1, 0.012], max: [1, 0.016]}]
forcing: {acceleration: [0.02, 0]}
probes: [{name: centre, points: [[0.0125, 0.0005], [0.0125, 0.0055]]}]
run: {until: 100, steady: 1e-8}
execution: {backend: cpu, threads: 1, steps_per_pass: 1}
)yaml";

Summary run_case(const char* text, const std::vector<std::string>& overrides = {}) {
  const Scratch scratch;
  return run_job(parse_job(text, "case.yaml", overrides), scratch / "out");
}

bool warns_of(const Summary& summary, const std::string& words) {
  return std::any_of(summary.warnings.begin(), summary.warnings.end(),
                     [&](const std::string& warning) { return has(warning, words); });
}

// Cell centres sample the parabola by the midpoint rule, which adds 1 / (2 N^2) to its mean.
constexpr double slit_permeability = 0.75 * 0.012 * 0.012 / 12 * (1 + 0.5 / 144);

TEST(Results, AForcedSlitStopsWhenSteadyWithItsPermeabilityAndDrag) {
  const Summary summary = run_case(slit_flow);
  EXPECT_EQ(summary.status, RunStatus::steady);
  EXPECT_LT(summary.time, 5);
  EXPECT_EQ(summary.totals.porosity, 0.75);
  EXPECT_NEAR(summary.permeability.value_or(0) / slit_permeability, 1, 1e-7);
  // The wall carries the force on all the fluid.
  const double force = 800 * 0.02 * 0.024 * 0.012;
  EXPECT_NEAR(summary.bodies[0].load.force.x / force, 1, 1e-7);
  EXPECT_NEAR(summary.bodies[0].cd / (force / (400 * 0.0024 * 0.0024 * 0.012)), 1, 1e-7);
  EXPECT_NEAR(summary.bodies[0].volume, 0.024 * 0.004, 1e-15);
}

TEST(Results, APressureDifferenceGivesTheSamePermeability) {
  const Summary summary =
      run_case(slit_flow, {"forcing=null", "boundaries.x_min={type: pressure, pressure: 1000.384}",
                           "boundaries.x_max={type: pressure, pressure: 1000}"});
  EXPECT_NEAR(summary.permeability.value_or(0) / slit_permeability, 1, 1e-4);
  EXPECT_NEAR(summary.ports[0].flow_rate / (0.0024 * 0.012), 1 + 0.5 / 144, 1e-4);
  EXPECT_NEAR(summary.ports[1].flow_rate / summary.ports[0].flow_rate, -1, 1e-6);
}

TEST(Results, AFlowThatRepeatsWithTheChecksIsNotSteady) {
  // The force's period is 24 steps, so the flow looks the same at every check.
  const Summary summary = run_case(slit_flow, {"numerics={time_step: 0.001, precision: fp64}", "run.until=8",
                                               "forcing.acceleration=[0.02 * cos(2 * pi * t / 0.024), 0]"});
  EXPECT_LT(summary.velocity_change.value_or(1), 1e-8);
  EXPECT_EQ(summary.status, RunStatus::finished);
}

TEST(Results, ARunThatEndsUnsettledSaysSo) {
  EXPECT_TRUE(warns_of(run_case(slit_flow, {"run.until=0.2"}), "before the flow was steady"));
}

TEST(Results, TheHistoryOfADecayingWaveFollowsTheory) {
  const Scratch scratch;
  run_job(parse_job(slit_flow, "wave.yaml",
                    {"bodies=null", "forcing=null", "run={until: 0.1}", "domain.spacing=0.0005",
                     "initial.velocity=[0.002 * sin(2 * pi * y / 0.016), 0]"}),
          scratch / "out");
  auto history = read_columns(scratch / "out/history.csv");
  ASSERT_GT(history["time"].size(), 10U);
  EXPECT_NEAR(history["time"].back(), 0.1, 1e-9);
  const double rate = 2 * 1e-4 * std::pow(2 * std::numbers::pi / 0.016, 2);
  for (std::size_t row = 0; row < history["time"].size(); ++row)
    EXPECT_NEAR(history["kinetic_energy"][row] / (1e-6 * std::exp(-rate * history["time"][row])), 1, 0.02);
}

TEST(Results, TablesEndWithTheSummaryAndStatisticsFindThePulse) {
  const Scratch scratch;
  const Summary summary = run_job(parse_job(pulsing_channel, "p.yaml", {"run.steps=6001"}), scratch / "out");
  auto history = read_columns(scratch / "out/history.csv");
  EXPECT_EQ(history["step"].back(), 6001);
  EXPECT_EQ(history["totals_step"].back(), 6001);
  EXPECT_NEAR(history["bodies.rod.cd"].back(), summary.bodies[0].cd, 1e-9);
  for (std::size_t row = 1; row < history["step"].size(); ++row) {
    ASSERT_GT(history["step"][row], history["step"][row - 1]);
    ASSERT_LE(history["step"][row], history["step"][row - 1] + 48);
  }
  auto wake = read_columns(scratch / "out/probes/wake.csv");
  ASSERT_EQ(wake["step"].size(), 6001U / 7 + 2);
  EXPECT_NEAR(wake["velocity_x"].back(), summary.probes[0].samples[0].velocity.x, 1e-12);
  // The frequency is 0.5 Hz, the length 0.06 m and the speed 0.04 m/s.
  EXPECT_NEAR(summary.bodies[0].statistics.value_or(BodyStatistics()).strouhal / 0.75, 1, 5e-4);
  EXPECT_FALSE(summary.permeability);
}

TEST(Results, DensityDifferencesAndMassDriftAreWarnedOf) {
  EXPECT_FALSE(warns_of(run_case(slit_flow), "density variation"));
  EXPECT_TRUE(warns_of(run_case(slit_flow, {"forcing=null", "run={steps: 500}",
                                            "boundaries.x_min={type: pressure, pressure: 7}",
                                            "boundaries.x_max={type: pressure, pressure: 0}"}),
                       "density variation: the lattice density falls by 4.7 % from x_min to x_max"));
  EXPECT_TRUE(warns_of(run_case(slit_flow, {"forcing=null", "run={steps: 500}",
                                            "boundaries.x_min={type: velocity, velocity: [0.002, 0]}",
                                            "boundaries.x_max={type: velocity, velocity: [0.0019, 0]}"}),
                       "mass drift"));
}

TEST(Expectations, TakePathsAndExpressionsOfThem) {
  // u(y) = g y (h - y) / (2 nu)
  const Summary summary = run_case(slit_flow, {R"yaml(expect=[
      {quantity: "probes.centre.velocity[1][0] - probes.centre.velocity[0][0]", value: 3e-3, tolerance: 1e-9},
      {quantity: "1e3*abs(-probes.centre.velocity.0.0)", value: 0.575, tolerance: 0.001%},
      {quantity: "bodies.thick-wall.volume-flow.porosity", value: -0.749904, tolerance: 1e-9},
      {quantity: flow.porosity, value: 0.76, tolerance: 1%},
      {quantity: "1 / (flow.porosity - 0.75)", value: 0, tolerance: 1e20}])yaml"});
  ASSERT_EQ(summary.expectations.size(), 5U);
  for (int entry = 0; entry < 5; ++entry)
    EXPECT_EQ(summary.expectations[entry].passed, entry < 3)
        << entry << ": " << summary.expectations[entry].actual;
}

TEST(Expectations, AWrongPathIsCaughtBeforeTheRun) {
  const auto fault = [](const std::string& quantity) -> std::string {
    try {
      check_expectation_paths(parse_job(slit_flow, "slit.yaml",
                                        {"expect=[{quantity: '" + quantity + "', value: 1, tolerance: 1}]"}));
    } catch (const Error& error) {
      return error.code() == ExitCode::bad_input ? error.what() : "";
    }
    return "";
  };
  EXPECT_EQ(fault("bodies.thick-wall.statistics.cd.max / flow.permeability"), "");
  EXPECT_TRUE(has(fault("flow.porosty"), "did you mean 'flow.porosity'"));
  EXPECT_TRUE(has(fault("bodies.thick-wal.cd"), "did you mean 'bodies.thick-wall.cd'"))
      << fault("bodies.thick-wal.cd");
  EXPECT_TRUE(has(fault("flow.mean_velocity"), "such as flow.mean_velocity[0]"));
  for (const char* quantity :
       {"probes.centre.velocity[2][0]", "flow.mean_velocity[2]", "steps +", "status", "x"})
    EXPECT_NE(fault(quantity), "") << quantity;
}

TEST(Names, StayTextInTablesAndInsideTheFolder) {
  EXPECT_EQ(file_name_for("../a/b"), "%2E.%2Fa%2Fb");
  EXPECT_EQ(file_name_for("крыло 2"), "крыло 2");
  EXPECT_EQ(CsvTable("table.csv", {"time", "a,\"b\""}).header(), "time,\"a,\"\"b\"\"\"\n");
}

}  // namespace
}  // namespace ostro::test
