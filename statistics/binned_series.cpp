#include "statistics/binned_series.hpp"

#include <cmath>
#include <stdexcept>

namespace ostro {

void BinnedSeries::add(std::span<const double> values, double steps) {
  while (steps > 0) {
    if (end_ >= open_until_) open_bin();
    const double held = std::min(steps, open_until_ - end_);
    const std::span last = std::span(tallies_).last(channels_);
    for (std::size_t channel = 0; channel < channels_; ++channel)
      last[channel].include({held * values[channel], values[channel], values[channel]});
    end_ += held;
    steps -= held;
  }
}

void BinnedSeries::open_bin() {
  if (bins() >= capacity_ && bins() % 2 == 0) {
    const std::size_t half = bins() / 2;
    if (2 * width_ <= widest_bin_) {
      for (std::size_t merged = 0; merged < half * channels_; ++merged) {
        const std::size_t left = merged + merged / channels_ * channels_;
        tallies_[merged] = tallies_[left];
        tallies_[merged].include(tallies_[left + channels_]);
      }
      tallies_.resize(half * channels_);
      width_ *= 2;
    } else {
      tallies_.erase(tallies_.begin(), tallies_.begin() + std::ptrdiff_t(half * channels_));
      begin_ += double(half) * width_;
    }
  }
  tallies_.resize(tallies_.size() + channels_);
  open_until_ = begin_ + double(bins()) * width_;
}

BinnedSeries::Tally BinnedSeries::tally(int channel, double from, double to) const {
  from = std::max(from, begin_);
  to = std::min(to, end_);
  Tally total;
  for (auto bin = std::size_t((from - begin_) / width_); bin < bins(); ++bin) {
    const double left = begin_ + double(bin) * width_;
    const double right = std::min(left + width_, end_);
    if (left >= to) break;
    Tally part = tallies_[bin * channels_ + channel];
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
  for (const Tally& part : tallies_) out.insert(out.end(), {part.sum, part.min, part.max});
}

std::span<const double> BinnedSeries::load(std::span<const double> saved) {
  constexpr std::size_t header = 3;
  if (saved.size() < header) throw std::invalid_argument("a saved series is cut short");
  const double count = std::ceil((saved[2] - saved[1]) / saved[0]);
  if (!(saved[0] >= 1 && count >= 0 && header + 3 * count * double(channels_) <= double(saved.size())))
    throw std::invalid_argument("a saved series does not match its length");
  width_ = saved[0];
  begin_ = saved[1];
  end_ = saved[2];
  saved = saved.subspan(header);
  open_until_ = begin_ + count * width_;
  tallies_.resize(std::size_t(count) * channels_);
  for (Tally& part : tallies_) {
    part = {saved[0], saved[1], saved[2]};
    saved = saved.subspan(3);
  }
  return saved;
}

}  // namespace ostro
