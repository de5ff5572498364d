// Colour maps, computed in CIELAB, and the values that they span.
#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "io/job.hpp"

namespace ostro::picture {

using Rgb = std::array<std::uint8_t, 3>;  ///< sRGB

/// The map runs from violet through blue and green to yellow. Lightness rises in proportion to `share`, from
/// 0 to 1.
Rgb sequential_color(double share);
/// The map runs from dark violet through red and orange to pale yellow, with the same lightness.
Rgb thermal_color(double share);
/// The map runs from blue through light grey, at 0.5, to red.
Rgb diverging_color(double share);

struct ValueRange {
  double low = 0, high = 0;
};

/// Returns the range of the finite values, without the `share` of them at each end if those lie far out.
/// With a share of zero it leaves none out.
ValueRange typical_range(std::span<const double> values, double share);

struct ColorScale {
  ValueRange range;
  bool diverging = false;
  bool open_below = true;  ///< Whether values can lie below the range.
  bool is_thermal = false;

  /// Returns the colour at a place on the colour bar, from 0 to 1. A diverging map is grey at zero, if the
  /// range holds zero.
  [[nodiscard]] Rgb color(double share) const;
};

/// The scalars stay within bounds, and so have no outliers.
enum class Shown { flow, temperature, species };

/// Returns one scale for all the frames of a series, from their typical ranges.
ColorScale choose_color_scale(const ImageSeries& series, bool is_signed, std::span<const ValueRange> frames,
                              Shown shown = Shown::flow);

}  // namespace ostro::picture
