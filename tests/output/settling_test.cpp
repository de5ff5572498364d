// When a run stops, and whether its intervals hold the answer of an endless run.
#include <fmt/format.h>
#include <gtest/gtest.h>

#include <cmath>
#include <numbers>
#include <random>

#include "run/runner.hpp"
#include "setup/estimate/drive_timing.hpp"
#include "tests/output/scratch.hpp"

namespace ostro::test {
namespace {

/// Between plates 1 m apart, with a viscosity of 1 m^2/s. Its slowest mode decays at pi^2 a second.
constexpr const char* unit_channel = R"yaml(
parameters: {N: 16, U: 10}
domain: {size: [4 / N, 1], spacing: 1 / N}
fluid: {viscosity: 1, density: 1}
boundaries: {x_min: periodic, x_max: periodic, y_min: wall, y_max: wall}
forcing: {acceleration: [12 * U, 0]}
run: {until: 100}
execution: {backend: cpu, threads: 1, steps_per_pass: 1}
)yaml";

constexpr const char* symmetric_wake = R"yaml(
parameters: {Re: 100}
domain: {origin: [-4, -4], size: [16, 8], spacing: 0.125}
fluid: {viscosity: 1 / Re, density: 1}
boundaries: {x_min: {type: velocity, velocity: [1, 0]}, x_max: outflow, y_min: slip, y_max: slip}
bodies: [{name: rod, shape: circle, center: [0, 0], radius: 0.5}]
run: {until: 250}
execution: {backend: cpu, threads: 1, steps_per_pass: 1}
)yaml";

constexpr double channel_rate = std::numbers::pi * std::numbers::pi;

/// Cell centres sample the parabola by the midpoint rule.
double channel_mean(double speed, int cells) { return speed * (1 + 0.5 / (cells * cells)); }

Summary settle(const char* text, const std::vector<std::string>& overrides) {
  return Runner(parse_job(text, "case.yaml", overrides)).run();
}

class Seeded {
 public:
  explicit Seeded(int seed) : random_(seed) {}
  double between(double low, double high) {
    return low * std::pow(high / low, double(random_() >> 11) * 0x1p-53);
  }

 private:
  std::mt19937_64 random_;
};

TEST(SteadyStop, ComesSoonAfterTheDistanceIsUnderTheLimit) {
  for (int seed = 0; seed < 24; ++seed) {
    Seeded dice(seed);
    const int cells = int(dice.between(10, 24));
    const double speed = dice.between(1e-3, 100), limit = dice.between(1e-6, 1e-2);
    const Summary summary =
        settle(unit_channel, {fmt::format("parameters={{N: {}, U: {}}}", cells, speed),
                              fmt::format("run.steady={}", limit), "numerics.precision=fp64"});
    const double distance = 1 - summary.totals.mean_velocity.x / channel_mean(speed, cells);
    const double first_true = std::log(1 / limit) / channel_rate;
    ASSERT_EQ(summary.status, RunStatus::steady) << seed;
    EXPECT_LT(std::abs(distance), limit) << seed;
    EXPECT_GE(summary.distance_to_steady.value_or(0), distance) << seed;
    EXPECT_LT(summary.time, 1.35 * first_true) << seed;
    EXPECT_EQ(summary.trust.verdict, Verdict::sound) << seed;
  }
}

TEST(SteadyStop, FindsASlowModeBehindAFastOne) {
  // The fifth mode starts 300 times stronger than the first, and decays 25 times faster.
  const Summary summary = settle(
      unit_channel, {"parameters.N=32", "run.steady=1e-3",
                     "initial.velocity=[U * (6 * y * (1 - y) + sin(5 * pi * y) + 0.003 * sin(pi * y)), 0]"});
  EXPECT_NEAR(summary.totals.mean_velocity.x / channel_mean(10, 32), 1, 1e-3);
}

TEST(SteadyStop, WaitsForADriveThatIsStillToChange) {
  for (const char* force :
       {"t < 5 ? 12 * U : 6 * U", "6 * U * (1 + (t > 7) * (t < 7.02))", "6 * U * (1 - exp(-t))"}) {
    const Summary summary =
        settle(unit_channel, {"run.steady=1e-3", fmt::format("forcing.acceleration=['{}', 0]", force)});
    EXPECT_EQ(summary.status, RunStatus::steady) << force;
    EXPECT_GT(summary.time, has(force, "7.02") ? 7.02 : 5) << force;
    EXPECT_LT(summary.time, 12) << force;
    EXPECT_NEAR(summary.totals.mean_velocity.x / channel_mean(5, 16), 1, 1e-3) << force;
  }
}

TEST(SteadyStop, ComesWhenOnlyRoundOffIsLeft) {
  for (const char* pressure : {"1e-6", "100"}) {
    const Summary summary =
        settle(unit_channel, {"domain.size=[2, 1]", "forcing=null", "run={steps: 50000, steady: 1e-13}",
                              "numerics.precision=fp32",
                              fmt::format("boundaries.x_min={{type: pressure, pressure: {}}}", pressure),
                              "boundaries.x_max=pressure"});
    EXPECT_EQ(summary.status, RunStatus::steady) << pressure;
    EXPECT_LT(summary.time, 4) << pressure;
    EXPECT_NEAR(summary.ports[0].flow_rate / channel_mean(std::stod(pressure) / 24, 16), 1, 2e-4) << pressure;
  }
}

TEST(SteadyStop, ComesToAFlowThatDiesAway) {
  const Summary summary =
      settle(unit_channel, {"forcing=null", "run.steady=1e-3", "initial.velocity=[sin(pi * y), 0]"});
  EXPECT_EQ(summary.status, RunStatus::steady);
  EXPECT_LT(summary.totals.max_speed, 1e-5);
  EXPECT_LT(summary.time, 2);
}

TEST(Symmetry, AnUnstableWakeShedsBeforeAnyStop) {
  for (const char* stop : {"run.confidence={bodies.rod.cd: 0.5%}", "run.steady=1e-2"}) {
    const Summary summary = settle(symmetric_wake, {stop, "run.until=130"});
    const BodyStatistics means = summary.bodies[0].statistics.value_or(BodyStatistics());
    EXPECT_NE(summary.status, RunStatus::steady);
    // It is 0.165 in open flow (Williamson 1989), and the sides speed the stream up by at most a seventh.
    EXPECT_GT(means.strouhal, 0.165) << stop;
    EXPECT_LT(means.strouhal, 0.165 / (1 - 0.125)) << stop;
    EXPECT_GT(means.cl.max, 0.2) << stop;
  }
}

TEST(Symmetry, AStableWakeKeepsNoLiftAndNoFrequency) {
  // A square's wake is steady at Re 30, and is nudged all the same.
  const std::vector<std::string> square{
      "parameters.Re=30", "bodies=[{name: rod, shape: box, min: [-0.5, -0.5], max: [0.5, 0.5]}]"};
  EXPECT_TRUE(Runner(parse_job(symmetric_wake, "case.yaml", square)).simulation().nudge_step());
  for (const char* run : {"run={until: 250, steady: 1e-3}", "run={until: 45}"}) {
    const Summary summary = settle(symmetric_wake, {square[0], square[1], run});
    EXPECT_LT(summary.time, 250) << run;
    EXPECT_NEAR(summary.bodies[0].cl, 0, 1e-4) << run;
    EXPECT_EQ(summary.bodies[0].statistics.value_or(BodyStatistics{.strouhal = 1}).strouhal, 0) << run;
  }
}

TEST(Symmetry, AJetLeansToOneSideOfASuddenExpansion) {
  // An expansion of 1 to 3 loses its symmetry at Re 54, on the mean speed and the inlet's height.
  for (const int reynolds : {40, 75}) {
    const Summary summary =
        settle(symmetric_wake, {fmt::format("parameters.Re={}", reynolds),
                                "domain={origin: [0, -1.5], size: [24, 3], spacing: 0.125}",
                                "boundaries={x_max: pressure, y_min: wall, y_max: wall}",
                                "boundaries.x_min={type: velocity, velocity: ['max(0, 1.5 - 6 * y^2)', 0]}",
                                ("bodies=[{name: a, shape: box, min: [-1, -2], max: [2, -0.5]}, {name: b, "
                                 "shape: box, min: [-1, 0.5], max: [2, 2]}]"),
                                "probes=[{name: axis, points: [[7, 0]]}]", "run={until: 600, steady: 1e-2}"});
    EXPECT_NEAR(summary.scaling.reference_velocity, 1, 0.05);
    EXPECT_EQ(std::abs(summary.probes[0].samples[0].velocity.y) > 0.01, reynolds > 54) << reynolds;
    EXPECT_FALSE(summary.permeability);
  }
}

TEST(SteadyStop, WaitsForTheOutletToTakeHold) {
  const auto drop = [](const char* limit) {
    return result_numbers(settle(symmetric_wake, {"parameters.Re=30", limit}))["flow.pressure_drop"];
  };
  EXPECT_NEAR(drop("run.steady=1e-2") / drop("run.steady=1e-4"), 1, 1e-2);
}

TEST(Symmetry, StaysIfTheCaseAsks) {
  EXPECT_NEAR(settle(symmetric_wake, {"run.until=20", "initial.perturbation=0"}).bodies[0].cl, 0, 1e-5);
}

TEST(DriveTiming, FindsThePeriodOfAnyPulse) {
  const auto period_of = [](const std::string& along, const std::string& across = "0") {
    const std::string force = fmt::format("forcing.acceleration=['{}', '{}']", along, across);
    return DriveTiming(parse_job(unit_channel, "case.yaml", {force}).flow).period().value_or(0);
  };
  EXPECT_NEAR(period_of("1 + sin(2 * pi * t / 0.917)"), 0.917, 1e-9);
  EXPECT_NEAR(period_of("(1 - exp(-t)) * cos(3 * t)"), 2 * std::numbers::pi / 3, 1e-9);
  EXPECT_NEAR(period_of("sin(2 * pi * t) > 0.5 ? 1 : 0"), 1, 1e-9);
  EXPECT_NEAR(period_of("sin(2 * pi * t) + 2 * sin(8 * pi * t + 1)"), 1, 1e-9);
  EXPECT_NEAR(period_of("sin(2 * pi * t / 2)", "sin(2 * pi * t / 3)"), 6, 1e-6);
  EXPECT_EQ(period_of("1 - exp(-t)"), 0);
  EXPECT_EQ(period_of("sin(t * t)"), 0);
}

TEST(WholePeriods, MakeTheMeansOfAPulseAfterAnyTime) {
  // The peak lasts a fifth of the period, as a heart's does. Its mean is 1 + 4 * 0.1.
  const Scratch scratch;
  write_file(scratch / "pulse.csv", "t,factor\n0,1\n0.1,5\n0.2,1\n1,1\n");
  for (const double periods : {1.0, 1.6, 2.0, 3.0, 5.3}) {
    const Summary summary = settle(
        unit_channel,
        {"parameters.N=8", "domain.size=[1, 1]", "forcing=null", fmt::format("run.until={}", periods),
         "boundaries.x_max=pressure",
         fmt::format(
             "boundaries.x_min={{type: velocity, velocity: [6 * y * (1 - y), 0], scale: '{}', repeat: true}}",
             (scratch / "pulse.csv").string()),
         "statistics.profiles=[{name: across, along: y}]"});
    const SignalStatistics rate = summary.statistics.value_or(FlowStatistics()).ports.at(0).flow_rate;
    EXPECT_NEAR(rate.mean, 1.4, 1e-3) << periods;
    EXPECT_NEAR(rate.mean, 1.4, rate.interval) << periods;
    EXPECT_NEAR(figures_of(summary.profiles.at(0)).bulk_velocity.x, 1.4, 0.02) << periods;
  }
}

/// Returns a flow with an exact answer, cut short anywhere from half a decay time on.
std::pair<SignalStatistics, double> seeded_mean(int seed) {
  Seeded dice(seed);
  const int cells = int(dice.between(8, 20));
  const double speed = dice.between(0.1, 60), until = dice.between(0.5, 20) / channel_rate;
  std::vector<std::string> changes{fmt::format("parameters={{N: {}, U: {}}}", cells, speed),
                                   fmt::format("run.until={}", until)};
  double exact = channel_mean(speed, cells);
  if (seed % 5 == 1) {
    changes.insert(changes.end(), {"forcing=null", "boundaries.y_max={type: wall, velocity: [U, 0]}"});
    exact = speed / 2;
  } else if (seed % 5 == 2) {
    changes.push_back(fmt::format("forcing.acceleration=[12 * U * (1 + sin(2 * pi * t / {})), 0]",
                                  until / dice.between(1, 12)));
  } else if (seed % 5 == 3) {
    changes.push_back(
        fmt::format("run={{until: 100, {}}}",
                    seed % 2 == 0 ? "steady: 1e-3" : "confidence: {'flow.mean_velocity[0]': 1%}"));
  } else if (seed % 5 == 4) {
    changes.insert(changes.end(), {"domain.size=[1, 1]", "boundaries.y_min=periodic",
                                   "boundaries.y_max=periodic", "parameters.U=1",
                                   "bodies=[{name: rod, shape: circle, center: [0.5, 0.5], radius: 0.25}]"});
  }
  const Summary summary = settle(unit_channel, changes);
  // The rod carries the force on all the fluid.
  if (seed % 5 == 4)
    return {summary.bodies[0].statistics.value_or(BodyStatistics()).force.x, 12 * summary.totals.porosity};
  return {summary.statistics.value_or(FlowStatistics()).mean_velocity.x, exact};
}

TEST(Intervals, HoldTheExactAnswerOfRunsThatWereCutShort) {
  int held = 0, tight = 0;
  for (int seed = 0; seed < 200; ++seed) {
    const auto [signal, exact] = seeded_mean(seed);
    const double error = std::abs(signal.mean - exact);
    held += std::isfinite(signal.interval) && error <= signal.interval ? 1 : 0;
    tight += signal.interval < std::max(5 * error, 1e-3 * exact) ? 1 : 0;
  }
  std::printf("of 200 intervals %d hold the answer, and %d are tight\n", held, tight);
  EXPECT_GE(held, 190);
  EXPECT_GE(tight, 150);
}

}  // namespace
}  // namespace ostro::test
