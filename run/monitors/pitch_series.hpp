// A body's pitching moment at every step, for its mean and error bar.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "run/results/coefficients.hpp"
#include "statistics/load_series.hpp"

namespace ostro {

class PitchSeries {
 public:
  explicit PitchSeries(const ForceScale& scale);

  void add(const BodyLoad& load);
  /// The statistics of cm, over the same batches as those of the body's forces. There are none if the run has
  /// gone on from a checkpoint that lacks the series, or with another axis of pitch.
  [[nodiscard]] std::optional<SignalStatistics> statistics(const LoadStatistics& loads) const;

  [[nodiscard]] std::vector<double> save() const;
  /// Takes what save() gave, or an empty span for a checkpoint without it.
  void load(std::span<const double> saved);

 private:
  /// ForceScale::pitch as the case now has it, and as it was when the series began.
  Vec3 pitch_, first_pitch_;
  std::optional<BinnedSeries> series_;
};

}  // namespace ostro
