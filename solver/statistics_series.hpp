// Two signals sampled at every step, kept as a bounded number of equal bins.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <limits>
#include <span>
#include <vector>

namespace ostro {

/// When the bins run out, neighbours merge; once they are as wide as allowed, the older half is forgotten.
/// Times are in steps: the sample of step n stands for the span from n - 1 to n.
class BinnedSeries {
 public:
  static constexpr int channels = 2;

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

  BinnedSeries(std::size_t capacity, double widest_bin) : capacity_(capacity), widest_bin_(widest_bin) {}

  void add(const std::array<double, channels>& values) {
    if (end_ == begin_ + double(bins_.size()) * width_) open_bin();
    for (int channel = 0; channel < channels; ++channel)
      bins_.back()[channel].include({values[channel], values[channel], values[channel]});
    ++end_;
  }

  [[nodiscard]] double begin() const { return begin_; }
  [[nodiscard]] double end() const { return end_; }
  [[nodiscard]] double width() const { return width_; }
  [[nodiscard]] std::size_t full_bins() const { return std::size_t((end_ - begin_) / width_); }
  [[nodiscard]] double mean_of_bin(int channel, std::size_t bin) const {
    return bins_[bin][channel].sum / width_;
  }

  /// A bin that the span cuts adds its share to the sum. It adds to the extremes unless the span starts in it
  /// and goes on into the next.
  [[nodiscard]] Tally tally(int channel, double from, double to) const;

  void save(std::vector<double>& out) const;
  /// Returns what is left of `saved`.
  std::span<const double> load(std::span<const double> saved);

 private:
  void open_bin();

  std::size_t capacity_;
  double widest_bin_;
  double width_ = 2;  ///< Two steps, so that the lattice's odd-even mode never shows as a period.
  double begin_ = 0, end_ = 0;
  std::vector<std::array<Tally, channels>> bins_;
};

}  // namespace ostro
