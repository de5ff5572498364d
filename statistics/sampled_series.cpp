#include "statistics/sampled_series.hpp"

#include <array>
#include <cmath>

namespace ostro {

SampledSeries::SampledSeries(std::size_t channels, std::int64_t begin, std::size_t bins)
    : series_(channels + 1, bins, HUGE_VAL, double(begin)), times_(1, bins, HUGE_VAL, double(begin)) {}

void SampledSeries::add(std::int64_t step, std::vector<double> values) {
  const double steps = double(step) - end();
  if (steps <= 0) return;
  values.push_back(1 / steps);
  series_.add(values, steps);
  times_.add(std::array{double(step)}, steps);
}

std::vector<double> SampledSeries::batch_edges(double from, int most) const {
  const double samples = series_.tally(series_.channels() - 1, from, end()).sum;
  return equal_parts(from, end(), int(std::clamp(std::round(samples), 1.0, double(most))));
}

double SampledSeries::end_of_transient(std::span<const int> channels,
                                       const std::optional<Rhythm>& rhythm) const {
  if (const std::optional<double> start = rhythm ? settled_period(series_, *rhythm, channels) : std::nullopt)
    return *start;
  // Few samples show the tail of a transient badly, so half as much again is dropped.
  const std::vector<double> edges = batch_edges(begin(), 64);
  const double edge = settled_edge(series_, edges, channels);
  return std::max(edge, std::min(edge + (edge - begin()) / 2, edges[edges.size() / 2 - 1]));
}

SignalStatistics SampledSeries::statistics(int channel, double from,
                                           const std::optional<Rhythm>& rhythm) const {
  from = std::max(from, begin());
  if (rhythm && rhythm->periods_between(from, end()) > 0) {
    SignalStatistics found = summarize_periods(series_, channel, from, *rhythm);
    // A sum of samples integrates a pulse with corners only to second order, and the interval allows for
    // that.
    const double samples = series_.tally(series_.channels() - 1, end() - rhythm->period, end()).sum;
    found.interval += 3 * (found.max - found.min) / (samples * samples);
    return found;
  }
  const auto time_of = [&](double first, double last) {
    return from >= times_.begin() ? times_.mean(0, first, last) : (first + last) / 2;
  };
  return summarize_signal(series_, channel, from, batch_edges(from, 128), time_of);
}

std::vector<double> SampledSeries::save() const {
  std::vector<double> saved;
  series_.save(saved);
  times_.save(saved);
  return saved;
}

std::span<const double> SampledSeries::load(std::span<const double> saved) {
  saved = series_.load(saved);
  times_.restart(end());
  return saved.empty() ? saved : times_.load(saved);
}

}  // namespace ostro
