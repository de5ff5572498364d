// How often the 95 % intervals of seeded series hold their true mean.
#include <gtest/gtest.h>

#include <cmath>
#include <numbers>
#include <random>

#include "statistics/load_series.hpp"
#include "statistics/sampled_series.hpp"

namespace ostro {
namespace {

/// A mean of 3, with an oscillation, AR(1) noise and a transient of the given sizes.
struct Recipe {
  const char* name;
  double oscillation = 0, noise = 0, correlation_steps = 1, transient = 0;
};

constexpr int series_steps = 4000, series_count = 500;

std::vector<double> synthetic_series(const Recipe& recipe, int seed) {
  std::mt19937_64 random(seed);
  const auto uniform = [&] { return double(random() >> 11) * 0x1p-53; };
  // The noise is nearly normal, and the same with every standard library.
  const auto normal = [&] { return 2 * (uniform() + uniform() + uniform()) - 3; };
  const double memory = std::exp(-1 / recipe.correlation_steps), kick = std::sqrt(1 - memory * memory);
  const double period = 90 + 120 * uniform(), offset = uniform();
  double noise = normal();
  std::vector<double> values;
  for (int step = 1; step <= series_steps; ++step) {
    noise = memory * noise + kick * normal();
    const double phase = 2 * std::numbers::pi * (step / period + offset);
    values.push_back(3 + recipe.oscillation * (std::sin(phase) + 0.2 * std::cos(2 * phase)) +
                     recipe.noise * noise + recipe.transient * std::exp(-step / 120.0));
  }
  return values;
}

struct Coverage {
  double share = 0, mean_interval = 0;
};

template <class Estimate>
Coverage coverage_of(const Recipe& recipe, Estimate estimate) {
  Coverage coverage;
  for (int seed = 0; seed < series_count; ++seed) {
    const SignalStatistics found = estimate(synthetic_series(recipe, seed));
    coverage.share += std::abs(found.mean - 3) <= found.interval ? 1.0 / series_count : 0;
    coverage.mean_interval += found.interval / series_count;
  }
  std::printf("%-28s covers %.1f %%, interval %.2g\n", recipe.name, 100 * coverage.share,
              coverage.mean_interval);
  return coverage;
}

SignalStatistics from_every_step(const std::vector<double>& values) {
  LoadSeries series(40);
  for (const double value : values) series.add(3, value);
  return series.statistics().lift;
}

SignalStatistics from_samples(const std::vector<double>& values) {
  SampledSeries series(1, 0);
  for (int step = 20; step <= series_steps; step += 20) series.add(step, {values[step - 1]});
  return series.statistics(0, series.end_of_transient(std::array{0}));
}

TEST(Intervals, CoverTheTruthNinetyToNinetyEightTimesInAHundred) {
  for (const Recipe& recipe :
       {Recipe{"white noise", 0, 1, 0.1}, Recipe{"AR(1), 10 steps", 0, 1, 10},
        Recipe{"AR(1), 60 steps", 0, 1, 60}, Recipe{"periodic, faint noise", 1, 1e-3, 1},
        Recipe{"periodic and noise", 1, 0.1, 10}, Recipe{"periodic in noise", 1, 1, 10},
        Recipe{"transient and AR(1)", 0, 0.3, 20, 10},
        Recipe{"transient, periodic, noise", 1, 0.1, 20, 10}}) {
    const double share = coverage_of(recipe, from_every_step).share;
    EXPECT_GE(share, 0.90) << recipe.name;
    EXPECT_LE(share, 0.98) << recipe.name;
  }
}

TEST(Intervals, DoSoForSamplesToo) {
  for (const Recipe& recipe : {Recipe{"AR(1), 40 steps", 0, 1, 40}, Recipe{"periodic in noise", 1, 1, 10},
                               Recipe{"transient and AR(1)", 0, 0.3, 20, 10}}) {
    const double share = coverage_of(recipe, from_samples).share;
    EXPECT_GE(share, 0.90) << recipe.name;
    EXPECT_LE(share, 0.98) << recipe.name;
  }
}

TEST(Intervals, AreAsWideAsTheoryAsksForAnArOneProcess) {
  // The mean of N steps with correlation time T has the variance 2 T / N.
  const double exact = 1.96 * std::sqrt(2 * 10.0 / series_steps);
  EXPECT_NEAR(coverage_of({"AR(1), 10 steps", 0, 1, 10}, from_every_step).mean_interval / exact, 1.15, 0.15);
}

TEST(Intervals, OfAnExactOscillationAreNextToNothing) {
  const Coverage coverage = coverage_of({"periodic, without noise", 1}, from_every_step);
  EXPECT_GE(coverage.share, 0.90);
  EXPECT_LE(coverage.share, 0.98);
  EXPECT_LT(coverage.mean_interval, 1e-4);
}

TEST(Intervals, ASingleSampleHasNone) {
  SampledSeries series(1, 0);
  series.add(1920, {2});
  const SignalStatistics found = series.statistics(0, series.end_of_transient(std::array{0}));
  EXPECT_EQ(found.mean, 2);
  EXPECT_TRUE(std::isinf(found.interval));
}

}  // namespace
}  // namespace ostro
