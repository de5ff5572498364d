// Signals over the steps of a run, kept as a bounded number of equal bins.
#pragma once

#include <algorithm>
#include <cstddef>
#include <limits>
#include <span>
#include <vector>

namespace ostro {

/// When the bins run out, neighbours merge; once they are as wide as allowed, the older half is forgotten.
/// Times are in steps: the sample of step n stands for the span from n - 1 to n.
class BinnedSeries {
 public:
  struct Tally {
    double sum = 0;
    double min = std::numeric_limits<double>::infinity();
    double max = -std::numeric_limits<double>::infinity();

    void include(const Tally& other) {
      sum += other.sum;
      min = std::min(min, other.min);
      max = std::max(max, other.max);
    }
  };

  BinnedSeries(std::size_t channels, std::size_t capacity, double widest_bin, double begin = 0)
      : channels_(channels), capacity_(capacity), widest_bin_(widest_bin), begin_(begin), end_(begin) {}

  /// Takes one value for each channel, and holds it over the next `steps` steps.
  void add(std::span<const double> values, double steps = 1);

  [[nodiscard]] int channels() const { return int(channels_); }
  [[nodiscard]] double begin() const { return begin_; }
  [[nodiscard]] double end() const { return end_; }
  [[nodiscard]] double width() const { return width_; }
  [[nodiscard]] std::size_t full_bins() const { return std::size_t((end_ - begin_) / width_); }
  [[nodiscard]] double mean_of_bin(int channel, std::size_t bin) const {
    return tallies_[bin * channels_ + channel].sum / width_;
  }

  /// A bin that the span cuts adds its share to the sum. It adds to the extremes unless the span starts in it
  /// and goes on into the next.
  [[nodiscard]] Tally tally(int channel, double from, double to) const;

  [[nodiscard]] double mean(int channel, double from, double to) const {
    return tally(channel, from, to).sum / (to - from);
  }

  /// Forgets all, and begins again at a step.
  void restart(double begin) { *this = BinnedSeries(channels_, capacity_, widest_bin_, begin); }

  void save(std::vector<double>& out) const;
  /// Returns what is left of `saved`. Throws std::invalid_argument if it does not begin with what save()
  /// gives.
  std::span<const double> load(std::span<const double> saved);

 private:
  [[nodiscard]] std::size_t bins() const { return tallies_.size() / channels_; }
  void open_bin();

  std::size_t channels_, capacity_;
  double widest_bin_;
  double width_ = 2;  ///< Two steps, so that the lattice's odd-even mode never shows as a period.
  double begin_, end_;
  double open_until_ = 0;       ///< The end of the last bin.
  std::vector<Tally> tallies_;  ///< By bin, then channel.
};

}  // namespace ostro
