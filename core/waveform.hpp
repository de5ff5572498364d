// The factor by which a boundary value varies in time.
#pragma once

#include <utility>
#include <vector>

#include "core/expression.hpp"

namespace ostro {

struct Waveform {
  double ramp = 0;       ///< Seconds of smooth start.
  Expression scale = 1;  ///< A function of t alone.
  /// (t, factor) with rising t, joined by straight lines. An empty table means 1.
  std::vector<std::pair<double, double>> table;
  bool repeat = false;  ///< Whether the table starts again at its end, or holds its last value.

  /// Returns ramp(t) * scale(t) * table(t).
  double operator()(double time) const;
  [[nodiscard]] bool is_constant() const { return ramp == 0 && !scale.uses_time() && table.empty(); }
};

}  // namespace ostro
