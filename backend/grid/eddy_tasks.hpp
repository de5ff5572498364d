// The synthetic eddies of an inlet, as the values of its links. They are a frozen sum of Fourier modes, which
// the stream carries in. That sum is taken once for each cell that the stream advances, which gives a slice,
// and a step's values are a spline through four slices. All is in lattice units.
#pragma once

#include "core/portable.hpp"
#include "core/vector.hpp"

namespace ostro {

/// sin(2 pi turns) to 1e-11. Unlike the libraries' sines, it has the same bits on every back end.
OSTRO_INLINE double sine_of_turns(double turns) {
  constexpr double rounder = 0x1.8p52;  // Adding it leaves no bits for a fraction.
  const double rest = turns - ((turns + rounder) - rounder);
  const double x = 6.283185307179586 * larger(smaller(rest, 0.5 - rest), -0.5 - rest);
  // Taylor's series, in pairs of terms that do not wait for each other.
  const double x2 = x * x, x4 = x2 * x2;
  const double low = (1 - x2 * (1.0 / 6)) + x4 * (1.0 / 120 - x2 * (1.0 / 5040));
  const double high =
      (1.0 / 362880 - x2 * (1.0 / 39916800)) + x4 * (1.0 / 6227020800 - x2 * (1.0 / 1307674368000));
  return x * (low + x4 * x4 * high);
}

/// In slice s, the velocity at x is amplitude * sin(2 pi (waves . x + phase - drift * s)).
struct EddyMode {
  Vec3 waves;  ///< In turns a cell.
  Vec3 amplitude;
  double phase = 0, drift = 0;
};

struct EddyLink {
  Triple<float> position;
  Triple<float> factor;   ///< The link lets in this, dotted with the eddies' velocity.
  double flux_share = 0;  ///< Its share in taking back the eddies' net flux.
  double mean = 0;        ///< It also lets in this, times the signal below.
  std::uint32_t signal = 0;
};

/// Holds the latest slices, each with a value for every link.
struct SliceRing {
  static constexpr int most_slices = 32;

  double* values = nullptr;
  std::int64_t links = 0;
  int slices = 0;

  [[nodiscard]] OSTRO_INLINE double& at(int slot, int link) const {
    return values[(slot < slices ? slot : slot - slices) * links + link];
  }
};

/// Over links and slices, counted from `first`.
struct SumModes {
  /// A CPU takes the sines of a group in vectors. The count of modes is a multiple of this.
  static constexpr int modes_a_group = 8;

  const EddyLink* links = nullptr;
  const EddyMode* modes = nullptr;
  int mode_count = 0;
  SliceRing ring;
  double first = 0;
  int first_slot = 0;
  double net_flux[SliceRing::most_slices] = {};

  OSTRO_INLINE void operator()(Int3 at) const {
    const EddyLink link = links[at.x];
    const Vec3 position{link.position.x, link.position.y, link.position.z};
    const Vec3 factor{link.factor.x, link.factor.y, link.factor.z};
    const double slice = first + at.y;
    double sum = 0;
    for (const EddyMode* group = modes; group < modes + mode_count; group += modes_a_group) {
      double sines[modes_a_group];
      for (int k = 0; k < modes_a_group; ++k)
        sines[k] = dot(group[k].waves, position) + (group[k].phase - group[k].drift * slice);
      for (double& sine : sines) sine = sine_of_turns(sine);
      for (int k = 0; k < modes_a_group; ++k) sum += dot(factor, group[k].amplitude) * sines[k];
    }
    ring.at(first_slot + at.y, at.x) = sum - link.flux_share * net_flux[at.y];
  }
};

/// How one step mixes four slices in a row.
struct SliceBlend {
  static constexpr int slices = 4;

  double weights[slices] = {};
  int first_slot = 0;
};

/// The rows of a batch, of which the host evaluates only some columns.
struct SignalRows {
  const double* of_host = nullptr;
  double* whole = nullptr;
  std::int64_t host_columns = 0, columns = 0;
};

/// Over the host's columns and the steps. All but the first go to the end of their row.
struct SpreadSignals {
  SignalRows rows;

  OSTRO_INLINE void operator()(Int3 at) const {
    const std::int64_t column = at.x == 0 ? 0 : at.x + rows.columns - rows.host_columns;
    rows.whole[at.y * rows.columns + column] = rows.of_host[at.y * rows.host_columns + at.x];
  }
};

/// Over links and steps. It follows SpreadSignals.
struct BlendSlices {
  const EddyLink* links = nullptr;
  const SliceBlend* blends = nullptr;
  SliceRing ring;
  SignalRows rows;
  std::uint32_t first_column = 0;

  OSTRO_INLINE void operator()(Int3 at) const {
    const SliceBlend& blend = blends[at.y];
    double* const row = rows.whole + at.y * rows.columns;
    double value = links[at.x].mean * row[links[at.x].signal];
    for (int k = 0; k < SliceBlend::slices; ++k)
      value += blend.weights[k] * ring.at(blend.first_slot + k, at.x);
    row[first_column + at.x] = value;
  }
};

}  // namespace ostro
