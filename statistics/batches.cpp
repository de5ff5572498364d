#include "statistics/batches.hpp"

#include <array>
#include <cmath>
#include <numbers>

namespace ostro {
namespace {

/// How many leading values to drop: the MSER rule of White (1997), which seeks the least
/// marginal standard error of the rest. One stray value is not to cost half the run, so this takes the fewest
/// that bring the squared error within twice its least. The last quarter, and at least three values, always
/// stay.
std::size_t transient_length(const std::vector<double>& values) {
  const std::size_t fewest = std::max<std::size_t>(3, values.size() / 4);
  std::size_t best = 0;
  double least = std::numeric_limits<double>::infinity(), sum = 0, squares = 0;
  for (std::size_t count = 1; count <= values.size(); ++count) {
    const double value = values[values.size() - count] - values.back();
    sum += value;
    squares += value * value;
    const auto n = double(count);
    const double error = std::max(squares - sum * sum / n, 0.0) / (n * n);
    if (count < fewest || error > 2 * least) continue;
    least = std::min(least, error);
    best = values.size() - count;
  }
  return best;
}

/// The equal-weighted cosine estimator of Mueller (2007), J. Econometrics 141. The slowest cosines of a
/// record see the same spectral density as its mean does, whatever the correlation at shorter times, and are
/// nearly independent of the mean and of each other. So the mean over their root mean square follows
/// Student's t.
double interval_of_mean(const std::vector<double>& values) {
  // The 97.5 % points of t for 1, 2, ... degrees of freedom. More cosines would need a longer record.
  constexpr std::array student{12.706, 4.303, 3.182, 2.776, 2.571, 2.447, 2.365, 2.306};
  const auto count = double(values.size());
  const std::size_t cosines = std::min(values.size() - 1, student.size());
  if (cosines == 0) return std::numeric_limits<double>::infinity();
  double squares = 0;
  for (std::size_t cosine = 1; cosine <= cosines; ++cosine) {
    double sum = 0;
    for (std::size_t k = 0; k < values.size(); ++k)
      sum += (values[k] - values.back()) *
             std::cos(std::numbers::pi * double(cosine) * (double(k) + 0.5) / count);
    squares += 2 * sum * sum / (count * count);
  }
  return student[cosines - 1] * std::sqrt(squares / double(cosines));
}

std::vector<double> batch_means(const BinnedSeries& series, int channel, const std::vector<double>& edges) {
  std::vector<double> means;
  for (std::size_t batch = 0; batch + 1 < edges.size(); ++batch)
    means.push_back(series.mean(channel, edges[batch], edges[batch + 1]));
  return means;
}

/// The edges of up to `most` groups of whole batches.
std::vector<double> grouped(const std::vector<double>& edges, std::size_t most) {
  const std::size_t batches = edges.size() - 1, groups = std::min(most, batches);
  std::vector<double> kept;
  for (std::size_t group = 0; group <= groups; ++group) kept.push_back(edges[batches * group / groups]);
  return kept;
}

/// Whether the means all move one way, or move by much more than they scatter about a straight line.
bool drifts(const std::vector<double>& means, double least_change_of_thirds) {
  if (std::ranges::is_sorted(means) || std::ranges::is_sorted(means, std::greater())) return true;
  double squares = 0;
  for (std::size_t k = 2; k < means.size(); ++k)
    squares += std::pow(means[k] - 2 * means[k - 1] + means[k - 2], 2);
  return least_change_of_thirds > 2 * std::sqrt(squares / double(means.size() - 2));
}

/// How far from the mean the end of a drift may lie. An exponential is laid through the thirds of the
/// batches, as Aitken's extrapolation does. Twice its remainder is taken, since a slower one may lie beneath
/// it.
double drift_bias(const BinnedSeries& series, int channel, const std::vector<double>& edges,
                  const SignalStatistics& found, const TimeOfSpan& time_of) {
  if (edges.size() < 3) return 0;
  const std::vector<double> thirds = grouped(edges, 3), means = batch_means(series, channel, thirds);
  const auto time = [&](int third) {
    return time_of ? time_of(thirds[third], thirds[third + 1]) : (thirds[third] + thirds[third + 1]) / 2;
  };
  // Two samples cannot show whether a drift slows down.
  if (means.size() == 2)
    return time_of && time(1) > time(0)
               ? 2 * series.end() * std::abs(means[1] - means[0]) / (time(1) - time(0))
               : 0;
  // A few batches may well line up by chance, so those before them are asked too. Cycles that were
  // read from the signal itself may be noise, and must be more.
  constexpr std::size_t tested_groups = 9;
  std::vector<double> tested = grouped(edges, tested_groups);
  const double length = edges[1] - edges[0];
  while (tested.size() <= tested_groups && tested.front() - length >= series.begin())
    tested.insert(tested.begin(), tested.front() - length);
  if (tested.size() <= 6 && !time_of) return 0;
  const double early = means[1] - means[0], late = means[2] - means[1];
  // In an oscillation, a drift this faint comes from its phase slipping against the batches.
  if (std::abs(late) < 1e-5 * (found.max - found.min)) return 0;
  if (!(early * late > 0) ||
      !drifts(batch_means(series, channel, tested), std::min(std::abs(early), std::abs(late))))
    return 0;
  const double first_span = time(1) - time(0), second_span = time(2) - time(1);
  if (!(first_span > 0 && second_span > 0)) return 0;
  const double rate = 2 * std::log(early / first_span * second_span / late) / (first_span + second_span);
  // A drift that does not slow down is taken to last four runs, or one if few batches show it.
  const double longest = (tested.size() > 6 ? 4 : 1) * series.end();
  const double left = std::abs(late) / std::expm1(std::max(rate, 1 / longest) * second_span);
  return std::abs(means[2] - found.mean) + 2 * left;
}

/// Returns the edges of the last `count` periods.
std::vector<double> period_edges(const BinnedSeries& series, double period, int count, int batches) {
  return equal_parts(std::max(series.end() - count * period, series.begin()), series.end(), batches);
}

}  // namespace

SignalStatistics scaled(double factor, const SignalStatistics& signal) {
  if (factor == 0) return {.interval = 0};
  const double one = factor * signal.min, other = factor * signal.max;
  return {factor * signal.mean, std::min(one, other), std::max(one, other),
          std::abs(factor) * signal.interval};
}

SignalStatistics operator+(const SignalStatistics& one, const SignalStatistics& other) {
  return {one.mean + other.mean, one.min + other.min, one.max + other.max, one.interval + other.interval};
}

SignalStatistics along(Vec3 direction, const Triple<SignalStatistics>& vector) {
  return scaled(direction.x, vector.x) + scaled(direction.y, vector.y) + scaled(direction.z, vector.z);
}

std::vector<double> equal_parts(double from, double to, int parts) {
  std::vector<double> edges(parts + 1, to);
  for (int part = 0; part < parts; ++part) edges[part] = from + (to - from) * part / parts;
  return edges;
}

double settled_edge(const BinnedSeries& series, const std::vector<double>& edges,
                    std::span<const int> channels) {
  std::size_t first = 0;
  for (const int channel : channels) {
    std::vector<double> means, ranges;
    for (std::size_t batch = 0; batch + 1 < edges.size(); ++batch) {
      const auto part = series.tally(channel, edges[batch], edges[batch + 1]);
      means.push_back(part.sum / (edges[batch + 1] - edges[batch]));
      ranges.push_back(part.max - part.min);
    }
    first = std::max({first, transient_length(means), transient_length(ranges)});
  }
  return edges[first];
}

std::optional<double> settled_period(const BinnedSeries& series, const Rhythm& rhythm,
                                     std::span<const int> channels) {
  const int periods = rhythm.periods_between(std::max(rhythm.from, series.begin()), series.end());
  if (periods == 0) return std::nullopt;
  // A few periods do not show where their transient ends, so the later half of them stays.
  if (periods < 8) return period_edges(series, rhythm.period, std::max(periods / 2, 1), 1).front();
  const int periods_per_batch = 1 + periods / 128, batches = (periods - 1) / periods_per_batch;
  return settled_edge(series, period_edges(series, rhythm.period, batches * periods_per_batch, batches),
                      channels);
}

SignalStatistics summarize_signal(const BinnedSeries& series, int channel, double from,
                                  const std::vector<double>& edges, const TimeOfSpan& time_of) {
  const auto settled = series.tally(channel, from, edges.back());
  SignalStatistics found{series.mean(channel, edges.front(), edges.back()), settled.min, settled.max,
                         interval_of_mean(batch_means(series, channel, edges))};
  found.interval += drift_bias(series, channel, edges, found, time_of);
  return found;
}

SignalStatistics summarize_periods(const BinnedSeries& series, int channel, double from,
                                   const Rhythm& rhythm) {
  const int periods = rhythm.periods_between(std::max(from, series.begin()), series.end());
  const int periods_per_batch = 1 + periods / 256, batches = periods / periods_per_batch;
  SignalStatistics found = summarize_signal(
      series, channel, from, period_edges(series, rhythm.period, batches * periods_per_batch, batches));
  if (periods >= 3) return found;

  // One or two periods are too few to judge, so those before them are used too.
  const int known = std::min(3, rhythm.periods_between(std::max(rhythm.from, series.begin()), series.end()));
  if (known < 2) {
    found.interval = (found.max - found.min) / 2;
    return found;
  }
  const std::vector<double> edges = period_edges(series, rhythm.period, known, known);
  const std::vector<double> means = batch_means(series, channel, edges);
  const double change = std::abs(means.back() - means[means.size() - 2]);
  // Student's t for the difference of two is nine times that difference.
  found.interval =
      known == 2 ? 9 * change
                 : 3 * change + drift_bias(series, channel, edges, found,
                                           [](double first, double last) { return (first + last) / 2; });
  return found;
}

}  // namespace ostro
