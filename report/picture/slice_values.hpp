// One frame's numbers. They are kept beside the frame, so that it can be drawn again in the colour range that
// the whole series turns out to need.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "report/picture/body_places.hpp"
#include "report/picture/color_map.hpp"
#include "report/picture/png_file.hpp"

namespace ostro::picture {

struct SliceValues {
  static constexpr std::uint16_t not_finite = 0xFFFF;

  int columns = 0, rows = 0;
  double time = 0;
  ValueRange typical;  ///< The typical range of the fluid cells' values.
  ValueRange span;     ///< The codes 0 and not_finite - 1 stand for the ends of this range.
  /// Each value is a 16-bit code, and the rows run from the bottom up. Solid cells near the fluid continue
  /// its values, for interpolation up to a wall.
  std::vector<std::uint16_t> codes;
  BodyPlaces places;

  [[nodiscard]] double code_size() const { return (span.high - span.low) / (not_finite - 1); }
};

/// `extreme_share` is as typical_range takes it. Values far outside `shown`, which is by default the typical
/// range, are clipped.
SliceValues make_slice_values(std::vector<double> values, const std::vector<float>& solid, int columns,
                              double time, double extreme_share, std::optional<ValueRange> shown);

Png to_png(const SliceValues& values);
/// Returns nothing for another format. The codes are empty if the PNG's pixels were not read.
std::optional<SliceValues> slice_values_from(const Png& png);

}  // namespace ostro::picture
