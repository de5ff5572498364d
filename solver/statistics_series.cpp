#include "solver/statistics_series.hpp"

#include <cmath>
#include <stdexcept>

namespace ostro {

void BinnedSeries::open_bin() {
  if (bins_.size() >= capacity_ && bins_.size() % 2 == 0) {
    const std::size_t half = bins_.size() / 2;
    if (2 * width_ <= widest_bin_) {
      for (std::size_t bin = 0; bin < half; ++bin) {
        bins_[bin] = bins_[2 * bin];
        for (int channel = 0; channel < channels; ++channel)
          bins_[bin][channel].include(bins_[2 * bin + 1][channel]);
      }
      bins_.resize(half);
      width_ *= 2;
    } else {
      bins_.erase(bins_.begin(), bins_.begin() + std::ptrdiff_t(half));
      begin_ += double(half) * width_;
    }
  }
  bins_.emplace_back();
}

BinnedSeries::Tally BinnedSeries::tally(int channel, double from, double to) const {
  from = std::max(from, begin_);
  to = std::min(to, end_);
  Tally total;
  for (auto bin = std::size_t((from - begin_) / width_); bin < bins_.size(); ++bin) {
    const double left = begin_ + double(bin) * width_;
    const double right = std::min(left + width_, end_);
    if (left >= to) break;
    Tally part = bins_[bin][channel];
    part.sum *= (std::min(right, to) - std::max(left, from)) / (right - left);
    if (left < from && right < to) {
      total.sum += part.sum;
    } else {
      total.include(part);
    }
  }
  return total;
}

void BinnedSeries::save(std::vector<double>& out) const {
  out.insert(out.end(), {width_, begin_, end_});
  for (const auto& bin : bins_)
    for (const Tally& part : bin) out.insert(out.end(), {part.sum, part.min, part.max});
}

std::span<const double> BinnedSeries::load(std::span<const double> saved) {
  constexpr std::size_t header = 3, values_per_bin = std::size_t{3} * channels;
  if (saved.size() < header) throw std::invalid_argument("a saved series is cut short");
  const double count = std::ceil((saved[2] - saved[1]) / saved[0]);
  if (!(saved[0] >= 1 && count >= 0 && header + count * values_per_bin <= double(saved.size())))
    throw std::invalid_argument("a saved series does not match its length");
  width_ = saved[0];
  begin_ = saved[1];
  end_ = saved[2];
  saved = saved.subspan(header);
  bins_.resize(std::size_t(count));
  for (auto& bin : bins_)
    for (Tally& part : bin) {
      part = {saved[0], saved[1], saved[2]};
      saved = saved.subspan(3);
    }
  return saved;
}

}  // namespace ostro
