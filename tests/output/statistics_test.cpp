#include "statistics/load_series.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <numbers>
#include <random>

namespace ostro {
namespace {

constexpr double turn = 2 * std::numbers::pi;

/// A wake that follows the Stuart-Landau equation: it grows from `seed`, speeding up by a fifth as it
/// saturates. Its limit has lift 0.1 + sin(phase) and drag 3 + 0.05 sin(2 phase).
LoadSeries shedding(double period, int steps, double seed, double noise, std::size_t bins = 8192) {
  LoadSeries series(period / 4, bins);
  std::mt19937 random(7);
  std::normal_distribution<double> normal;
  double amplitude = seed, phase = 0;
  for (int step = 1; step <= steps; ++step) {
    const double square = amplitude * amplitude;
    amplitude += 0.7 / period * amplitude * (1 - square);
    phase += turn / period * (0.8 + 0.2 * square);
    const double start_up = 20 * std::exp(-step / (0.3 * period)) * std::cos(40 * step / period);
    series.add(2.7 + square * (0.3 + 0.05 * std::sin(2 * phase)) + start_up,
               0.1 + amplitude * std::sin(phase) + (noise > 0 ? noise * normal(random) : 0));
  }
  return series;
}

TEST(Statistics, FindsTheLimitCycleAfterItsGrowth) {
  for (const double period : {311.7, 1333.3, 6626.1}) {
    const LoadStatistics found = shedding(period, int(30.4 * period), 1e-3, 0).statistics();
    EXPECT_GT(found.from, 14 * period);
    EXPECT_NEAR(found.frequency * period, 1, 2e-5);
    EXPECT_GE(found.periods, 3);
    EXPECT_NEAR(found.lift.mean, 0.1, 1e-4);
    EXPECT_NEAR(found.drag.mean, 3, 1e-4);
    EXPECT_NEAR(found.lift.max, 1.1, 1e-4);
    EXPECT_NEAR(found.lift.min, -0.9, 1e-4);
    EXPECT_NEAR(found.drag.max, 3.05, 1e-4);
  }
}

TEST(Statistics, TakesMeansOverWholePeriods) {
  // Over all 3.5 periods the mean lift would be off by up to 0.09.
  const LoadStatistics found = shedding(1000.5, 10'000, 1, 0).statistics(6500);
  EXPECT_EQ(found.from, 6500);
  EXPECT_EQ(found.periods, 3);
  EXPECT_NEAR(found.lift.mean, 0.1, 1e-5);
  EXPECT_NEAR(found.frequency * 1000.5, 1, 1e-6);
}

TEST(Statistics, NoiseLeavesTheFrequencyWithinFiveHundredthsOfAPerCent) {
  EXPECT_NEAR(shedding(1333.3, 60'000, 1e-2, 0.02).statistics().frequency * 1333.3, 1, 5e-4);
}

TEST(Statistics, ALongRunFitsInBoundedMemory) {
  constexpr std::size_t bins = 512;
  const LoadSeries series = shedding(400.3, 2'000'000, 1e-2, 0, bins);
  EXPECT_LE(series.save().size(), 2 * (3 + 6 * bins));
  const LoadStatistics found = series.statistics();
  EXPECT_NEAR(found.frequency * 400.3, 1, 1e-5);
  EXPECT_NEAR(found.lift.mean, 0.1, 1e-3);
  EXPECT_NEAR(found.drag.max, 3.05, 1e-4);
}

TEST(Statistics, ASteadyFlowHasNoFrequencyAndShedsItsTransient) {
  LoadSeries series(400);
  for (int step = 1; step <= 40'000; ++step) {
    const double ringing = std::exp(-step / 2000.0) * std::sin(step / 90.0);
    series.add(5.5 + 30 * ringing + 1e-5 * (step % 2), 0.01 + ringing);
  }
  const LoadStatistics found = series.statistics();
  EXPECT_EQ(found.frequency, 0);
  EXPECT_NEAR(found.drag.mean, 5.5, 1e-5);
  EXPECT_NEAR(found.drag.max, 5.5, 1e-4);
}

TEST(Statistics, RingingThatSlowlyDiesIsNoShedding) {
  for (const double limit : {0.0, 0.3}) {
    LoadSeries series(400);
    const double decay_steps = limit == 0 ? 20'000 : 2000;
    for (int step = 1; step <= 12'000; ++step)
      series.add(5.5 + (limit + std::exp(-step / decay_steps)) * std::sin(step / 50.0), 0);
    EXPECT_NEAR(series.statistics().frequency * 50 * turn, limit == 0 ? 0 : 1, 1e-2);
  }
}

TEST(Statistics, ALastingRippleOfTheDragAloneIsNoShedding) {
  LoadSeries series(400);
  for (int step = 1; step <= 12'000; ++step) series.add(1 + 0.003 * std::sin(step / 50.0), 1e-7);
  EXPECT_EQ(series.statistics().frequency, 0);
  EXPECT_NEAR(series.statistics().drag.mean, 1, 1e-6);
}

TEST(Statistics, AWakeThatIsGoingUnstableHasNotSettled) {
  EXPECT_TRUE(shedding(300, 3000, 1e-5, 0).statistics(1500).is_growing);
  EXPECT_FALSE(shedding(300, 12'000, 1e-5, 0).statistics().is_growing);
}

TEST(Statistics, KeepsMostOfAStationaryRandomSignal) {
  LoadSeries series(400);
  std::mt19937 random(3);
  std::uniform_real_distribution<double> uniform(-1, 1);
  for (int step = 1; step <= 50'000; ++step)
    series.add(1 + uniform(random) + (step < 5000 ? 4 : 0), uniform(random));
  const LoadStatistics found = series.statistics();
  EXPECT_GE(found.from, 5000);
  EXPECT_LT(found.from, 25'000);
  EXPECT_NEAR(found.drag.mean, 1, 0.015);
  EXPECT_EQ(found.frequency, 0);
}

TEST(Statistics, WorksFromTheFirstStep) {
  LoadSeries series(400);
  EXPECT_EQ(series.statistics().drag.mean, 0);
  for (int step = 1; step <= 200; ++step) {
    series.add(2, -1);
    const LoadStatistics found = series.statistics();
    EXPECT_NEAR(found.drag.mean, 2, 1e-12);
    EXPECT_EQ(found.lift.min, -1);
  }
}

TEST(Statistics, ASavedSeriesGoesOnAsIfUnbroken) {
  LoadSeries unbroken(40, 64), broken(40, 64);
  for (int step = 1; step <= 3000; ++step) {
    unbroken.add(std::sin(step), step);
    broken.add(std::sin(step), step);
    if (step % 37 != 0) continue;
    LoadSeries loaded(40, 64);
    loaded.load(broken.save());
    broken = loaded;
  }
  EXPECT_EQ(broken.save(), unbroken.save());
  std::vector<double> cut = unbroken.save();
  cut.pop_back();
  EXPECT_THROW(broken.load(cut), std::invalid_argument);
}

}  // namespace
}  // namespace ostro
