// How far a value from the finest of several grids is from the limit of zero spacing: Richardson
// extrapolation, and the grid-convergence index of Roache (1994), J. Fluids Eng. 116, 405, in the steps of
// Celik et al. (2008), J. Fluids Eng. 130, 078001.
#pragma once

#include <optional>
#include <string>
#include <vector>

namespace ostro {

inline constexpr double scheme_order = 2;

struct GridSequence {
  std::vector<double> values;  ///< There are three or more, from coarse to fine.
  /// How far each may lie from what an endless run on its grid would give. It may be empty.
  std::vector<double> intervals;
  double ratio = 2;     ///< The ratio of each spacing to the next.
  double rounding = 0;  ///< A difference up to this counts as zero.
};

enum class Trend { asymptotic, unchanged, within_error_bars, oscillating, diverging, unexpected_order };

const char* name_of(Trend trend);

struct GridError {
  Trend trend = Trend::unchanged;
  std::optional<double> order, extrapolated;  ///< They are set only if the values converge monotonically.
  double safety_factor = 3;
  double uncertainty = 0;  ///< The half-width of the band about the finest value.
  /// The uncertainty over the finest value. It is not set if that value is 0, or if the values diverge.
  std::optional<double> gci;
  std::string message;  ///< What the trend means, and what to do about it.

  [[nodiscard]] bool is_asymptotic() const { return trend == Trend::asymptotic || trend == Trend::unchanged; }
};

/// Estimates the error from the finest three values.
GridError estimate_grid_error(const GridSequence& sequence);

}  // namespace ostro
