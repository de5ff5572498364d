#include "run/monitors/pitch_series.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace ostro {

PitchSeries::PitchSeries(const ForceScale& scale)
    : pitch_(scale.pitch), first_pitch_(scale.pitch), series_(BinnedSeries(1, 8192, HUGE_VAL)) {}

void PitchSeries::add(const BodyLoad& load) {
  if (series_) series_->add(std::array{dot(first_pitch_, load.torque)});
}

std::optional<SignalStatistics> PitchSeries::statistics(const LoadStatistics& loads) const {
  // A run that goes on with another area or length only scales the series.
  const double factor =
      pitch_ == first_pitch_ ? 1 : dot(pitch_, first_pitch_) / dot(first_pitch_, first_pitch_);
  if (!series_ || !(norm(pitch_ - factor * first_pitch_) <= 1e-9 * norm(pitch_))) return std::nullopt;
  return scaled(factor, summarize_like(*series_, 0, loads));
}

std::vector<double> PitchSeries::save() const {
  if (!series_) return {};
  std::vector saved{first_pitch_.x, first_pitch_.y, first_pitch_.z};
  series_->save(saved);
  return saved;
}

void PitchSeries::load(std::span<const double> saved) {
  if (saved.size() < 3 || !series_) return series_.reset();
  first_pitch_ = {saved[0], saved[1], saved[2]};
  series_->load(saved.subspan(3));
}

}  // namespace ostro
