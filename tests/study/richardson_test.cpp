#include "study/richardson.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <random>

namespace ostro {
namespace {

GridSequence power_law(double exact, double factor, double order, double ratio) {
  GridSequence sequence{.ratio = ratio};
  for (const double level : {0, 1, 2})
    sequence.values.push_back(exact + factor * std::pow(ratio, -order * level));
  return sequence;
}

// The worked example of NASA's tutorial "Examining Spatial (Grid) Convergence": an inlet's pressure recovery.
TEST(Richardson, RepeatsAPublishedExample) {
  const GridError error = estimate_grid_error({{0.96178, 0.96854, 0.97050}});
  EXPECT_EQ(error.trend, Trend::asymptotic);
  EXPECT_NEAR(error.order.value(), 1.7862, 1e-4);
  EXPECT_NEAR(error.extrapolated.value(), 0.971300, 1e-6);
  EXPECT_NEAR(100 * error.gci.value(), 0.10308, 1e-5);
}

TEST(Richardson, RecoversAPowerLawAndFlagsAnOrderFarFromTwo) {
  for (const double ratio : {1.5, 2.0}) {
    for (const double order : {0.7, 1.0, 1.8, 2.0, 2.3, 4.0}) {
      const GridSequence sequence = power_law(-3, 0.2, order, ratio);
      const GridError error = estimate_grid_error(sequence);
      EXPECT_NEAR(error.order.value(), order, 1e-9);
      EXPECT_NEAR(error.extrapolated.value(), -3, 1e-9);
      EXPECT_EQ(error.is_asymptotic(), std::abs(order - 2) < 0.5) << order;
      EXPECT_GT(error.uncertainty, std::abs(sequence.values.back() + 3));
    }
  }
}

TEST(Richardson, ExtrapolatesNothingThatDoesNotCloseIn) {
  const auto expect_trend = [](const GridSequence& sequence, Trend trend) {
    const GridError error = estimate_grid_error(sequence);
    EXPECT_STREQ(name_of(error.trend), name_of(trend));
    EXPECT_EQ(error.is_asymptotic(), trend == Trend::unchanged);
    EXPECT_FALSE(error.order || error.extrapolated);
    EXPECT_GE(error.uncertainty, std::abs(sequence.values[2] - sequence.values[1]));
  };
  expect_trend({{1.0, 1.2, 1.1}}, Trend::oscillating);
  expect_trend({{1.0, 1.1, 1.3}}, Trend::diverging);
  expect_trend({{1.0, 1.0, 1.3}}, Trend::diverging);
  expect_trend({{1.0, 1.04, 1.05}, {0.02, 0.02, 0.02}}, Trend::within_error_bars);
  expect_trend({{0, 0, 0}}, Trend::unchanged);
  expect_trend({.values = {1e-9, -2e-9, 1e-9}, .rounding = 1e-6}, Trend::unchanged);
  EXPECT_FALSE(estimate_grid_error({{0, 0, 0}}).gci);
}

// Errors of second and third order together, of either sign, as a sequence short of its asymptotic range has.
TEST(Richardson, BandHoldsTheTruthOfMixedOrders) {
  std::mt19937_64 random(7);
  std::uniform_real_distribution<double> factor(-1, 1);
  int held = 0;
  for (int trial = 0; trial < 1000; ++trial) {
    const double second = factor(random), third = factor(random);
    GridSequence sequence;
    for (const double spacing : {1.0, 0.5, 0.25})
      sequence.values.push_back((second + third * spacing) * spacing * spacing);
    held += std::abs(sequence.values.back()) <= estimate_grid_error(sequence).uncertainty ? 1 : 0;
  }
  EXPECT_GE(held, 950);
}

}  // namespace
}  // namespace ostro
