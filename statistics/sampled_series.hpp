// Means and error bars of quantities that are measured now and then, not at every step.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "statistics/batches.hpp"

namespace ostro {

/// A sample stands for the steps since the one before. Times are in steps.
class SampledSeries {
 public:
  SampledSeries(std::size_t channels, std::int64_t begin, std::size_t bins = 1024);

  /// A sample that is no later than the last is left out.
  void add(std::int64_t step, std::vector<double> values);

  [[nodiscard]] double begin() const { return series_.begin(); }
  [[nodiscard]] double end() const { return series_.end(); }
  /// These need a sample, and `from` must lie before the last. With a rhythm they go by whole periods, once
  /// there is one.
  [[nodiscard]] double end_of_transient(std::span<const int> channels,
                                        const std::optional<Rhythm>& rhythm = {}) const;
  [[nodiscard]] SignalStatistics statistics(int channel, double from,
                                            const std::optional<Rhythm>& rhythm = {}) const;
  [[nodiscard]] double highest(int channel, double from) const {
    return series_.tally(channel, from, end()).max;
  }
  [[nodiscard]] double range(int channel, double from) const {
    const BinnedSeries::Tally tally = series_.tally(channel, from, end());
    return tally.max - tally.min;
  }

  [[nodiscard]] std::vector<double> save() const;
  /// Returns what is left of `saved`. Throws std::invalid_argument if it does not begin with what save()
  /// gives.
  std::span<const double> load(std::span<const double> saved);

 private:
  /// Makes no more batches than there are samples, since one sample would otherwise count as several.
  [[nodiscard]] std::vector<double> batch_edges(double from, int most) const;

  BinnedSeries series_;  ///< It has an extra channel, whose sum counts the samples.
  BinnedSeries times_;   ///< The samples' own steps, held as their values are.
};

}  // namespace ostro
