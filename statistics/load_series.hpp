// Mean, error bar, extremes and frequency of the forces on a body, from every step of a run, in bounded
// memory.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "core/vector.hpp"
#include "statistics/batches.hpp"

namespace ostro {

struct LoadStatistics {
  double from = 0;  ///< The step at which the settled part begins.
  SignalStatistics drag, lift;
  double frequency = 0;  ///< Cycles a step; zero if the forces do not oscillate.
  int periods = 0;       ///< The whole periods that the means cover; zero if they cover all the settled part.
  Triple<SignalStatistics> force;
  bool is_growing = false;       ///< Whether the lift swings ever wider, so that the flow has yet to settle.
  std::vector<double> edges;     ///< Of the batches, unless those are the periods of a rhythm.
  std::optional<Rhythm> rhythm;  ///< Is set if they are.
};

/// The statistics of another signal of the same steps, over the same batches.
SignalStatistics summarize_like(const BinnedSeries& series, int channel, const LoadStatistics& loads);

class LoadSeries {
 public:
  /// `reference_steps` is the flow's time scale: periods down to that length stay resolved in any run.
  explicit LoadSeries(double reference_steps, std::size_t bins = 8192, int force_components = 0);

  /// Takes the forces of steps 1, 2, 3, ...
  void add(double drag, double lift, Vec3 force = {});

  /// Covers the steps after `from`, or, without it, after the start-up transient. The means cover whole
  /// periods of the rhythm, or else of the forces' own oscillation.
  [[nodiscard]] LoadStatistics statistics(std::optional<double> from = {},
                                          const std::optional<Rhythm>& rhythm = {}) const;
  /// See amplitude_of(). The channels are the drag, the lift and the force's components.
  [[nodiscard]] double amplitude(int channel, const LoadStatistics& loads) const;
  /// Whether a faint swing or drift of the force has grown through the second half of the steps after `from`.
  [[nodiscard]] bool grows_after(double from) const;

  [[nodiscard]] std::vector<double> save() const;
  /// Throws std::invalid_argument if `saved` is not what save() gives.
  void load(std::span<const double> saved);

 private:
  BinnedSeries whole_;   ///< All the run, in bins that grow without limit.
  BinnedSeries recent_;  ///< Its end, in bins short enough to show a period.
};

}  // namespace ostro
