// What the means of consecutive batches of a signal tell: where it has settled, and how sure its mean is.
#pragma once

#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "core/vector.hpp"
#include "statistics/binned_series.hpp"

namespace ostro {

struct SignalStatistics {
  double mean = 0, min = 0, max = 0;
  /// The half-width of the mean's 95 % confidence interval. Infinite if there is a single batch.
  double interval = std::numeric_limits<double>::infinity();
};

SignalStatistics scaled(double factor, const SignalStatistics& signal);
/// The interval and the extremes of a sum hold however its terms are correlated.
SignalStatistics operator+(const SignalStatistics& one, const SignalStatistics& other);
/// Those of the dot product with a constant vector.
SignalStatistics along(Vec3 direction, const Triple<SignalStatistics>& vector);

/// A drive that repeats, in steps.
struct Rhythm {
  double period = 0;
  double from = 0;  ///< When its ramp, or whatever else does not repeat, is over.

  /// The whole periods between two steps. A run may end a step short of one.
  [[nodiscard]] int periods_between(double begin, double end) const {
    return int(std::clamp((end - begin + 1) / period, 0.0, 1e9));
  }
};

/// The edges of batches of one length.
std::vector<double> equal_parts(double from, double to, int parts);

/// The first of `edges` after which neither the means nor the ranges of the batches between them drift.
double settled_edge(const BinnedSeries& series, const std::vector<double>& edges,
                    std::span<const int> channels);

/// The start of the first settled period, counted back from the series' end. Not set before one is complete.
std::optional<double> settled_period(const BinnedSeries& series, const Rhythm& rhythm,
                                     std::span<const int> channels);

/// The time for which the mean between two steps stands. By default it is their middle.
using TimeOfSpan = std::function<double(double from, double to)>;

/// The mean is over the batches, which are of one length, and the extremes over the steps after `from`. The
/// interval holds the scatter in time, and what a drift of the batches is still to add.
SignalStatistics summarize_signal(const BinnedSeries& series, int channel, double from,
                                  const std::vector<double>& edges, const TimeOfSpan& time_of = {});

/// The same over the whole periods after `from`, of which there must be one.
SignalStatistics summarize_periods(const BinnedSeries& series, int channel, double from,
                                   const Rhythm& rhythm);

}  // namespace ostro
