#include "report/picture/color_map.hpp"

#include <vtkMath.h>

#include <algorithm>
#include <cmath>
#include <vector>

#include "report/picture/ticks.hpp"

namespace ostro::picture {
namespace {

Rgb rgb_from_lab(double lightness, double a, double b) {
  Vec3 rgb;
  vtkMath::LabToRGB(lightness, a, b, &rgb.x, &rgb.y, &rgb.z);
  const auto byte_of = [](double share) { return std::uint8_t(std::lround(255 * share)); };
  return {byte_of(rgb.x), byte_of(rgb.y), byte_of(rgb.z)};
}

double nth_smallest(std::vector<double>& values, std::size_t place) {
  std::nth_element(values.begin(), values.begin() + place, values.end());
  return values[place];
}

/// Returns a range for all frames. Frames of a flow at rest do not count, and nor do the widest fifth, such
/// as those of a start-up shock, unless they show a scalar.
ValueRange common_range(std::span<const ValueRange> frames, Shown shown) {
  std::vector<double> lows, highs;
  for (const ValueRange& frame : frames) {
    if (!(frame.high > frame.low)) continue;
    lows.push_back(frame.low);
    highs.push_back(frame.high);
  }
  if (lows.empty()) return frames.empty() ? ValueRange() : frames.back();
  const std::size_t left_out = shown == Shown::flow ? (lows.size() + 1) / 5 : 0;
  return {nth_smallest(lows, left_out), nth_smallest(highs, highs.size() - 1 - left_out)};
}

// Kovesi 2015, "Good colour maps: how to design them": a quadratic B-spline through CIELAB, with equal steps
// of lightness.
Rgb spline_color(const std::array<std::array<double, 2>, 6>& controls, double share) {
  const int pieces = int(controls.size()) - 2;
  const int piece = std::clamp(int(share * pieces), 0, pieces - 1);
  const double t = share * pieces - piece;
  std::array<double, 2> chroma{};
  for (int part = 0; part < 2; ++part) {
    const double before = controls[piece][part], middle = controls[piece + 1][part];
    const double after = controls[piece + 2][part];
    const double from = piece == 0 ? before : (before + middle) / 2;
    const double to = piece == pieces - 1 ? after : (middle + after) / 2;
    chroma[part] = (1 - t) * (1 - t) * from + 2 * t * (1 - t) * middle + t * t * to;
  }
  return rgb_from_lab(16 + 75 * share, chroma[0], chroma[1]);
}

}  // namespace

Rgb sequential_color(double share) {
  return spline_color({{{34, -34}, {14, -44}, {-17, -21}, {-42, 4}, {-54, 54}, {-12, 84}}}, share);
}

Rgb thermal_color(double share) {
  return spline_color({{{24, -38}, {52, -38}, {62, 6}, {46, 58}, {10, 76}, {-7, 52}}}, share);
}

// Moreland 2009, "Diverging color maps for scientific visualization": straight lines in Msh, the polar form
// of CIELAB, from a saturated end to grey. The hue spins on the way, to keep the rate of change even.
Rgb diverging_color(double share) {
  constexpr double end_magnitude = 80, end_saturation = 1.08, grey_magnitude = 88;
  const double spin = end_saturation *
                      std::sqrt(grey_magnitude * grey_magnitude - end_magnitude * end_magnitude) /
                      (end_magnitude * std::sin(end_saturation));
  const double to_grey = 1 - std::abs(2 * share - 1);
  const double magnitude = std::lerp(end_magnitude, grey_magnitude, to_grey);
  const double saturation = end_saturation * (1 - to_grey);
  const double hue = share < 0.5 ? -1.1 - spin * to_grey : 0.5 + spin * to_grey;
  const double chroma = magnitude * std::sin(saturation);
  return rgb_from_lab(magnitude * std::cos(saturation), chroma * std::cos(hue), chroma * std::sin(hue));
}

ValueRange typical_range(std::span<const double> values, double share) {
  std::vector<double> finite;
  finite.reserve(values.size());
  for (const double value : values)
    if (std::isfinite(value)) finite.push_back(value);
  if (finite.empty()) return {};
  const auto [least, most] = std::minmax_element(finite.begin(), finite.end());
  const ValueRange whole{*least, *most};
  if (share == 0) return whole;
  const std::size_t few = std::min<std::size_t>(4, finite.size() / 50);
  const std::size_t left_out = std::max(few, std::size_t(share * double(finite.size())));
  const ValueRange bulk{nth_smallest(finite, left_out), nth_smallest(finite, finite.size() - 1 - left_out)};
  if (!(bulk.high > bulk.low)) return whole;
  const double near = 0.15 * (bulk.high - bulk.low);
  return {whole.low >= bulk.low - near ? whole.low : bulk.low,
          whole.high <= bulk.high + near ? whole.high : bulk.high};
}

Rgb ColorScale::color(double share) const {
  if (!diverging) return is_thermal ? thermal_color(share) : sequential_color(share);
  if (range.low >= 0 || range.high <= 0) return diverging_color(share);
  return diverging_color(0.5 +
                         std::lerp(range.low, range.high, share) / std::max(-range.low, range.high) / 2);
}

ColorScale choose_color_scale(const ImageSeries& series, bool is_signed, std::span<const ValueRange> frames,
                              Shown shown) {
  const bool is_temperature = shown == Shown::temperature;
  auto [low, high] =
      series.range ? ValueRange{(*series.range)[0], (*series.range)[1]} : common_range(frames, shown);
  const bool both_signs = std::min(-low, high) > 0.2 * std::max(-low, high);
  const bool diverging =
      series.colors == ColorMap::automatic ? both_signs : series.colors == ColorMap::diverging;
  if (!series.range) {
    const double size = std::max(std::abs(low), std::abs(high));
    // Mere rounding counts as uniform. A pressure or a temperature is computed as a deviation from its
    // reference, so it has more digits.
    if (high - low <= (is_temperature || series.field.ends_with("pressure") ? 1e-11 : 1e-6) * size) {
      const double margin = is_temperature ? 1 : size / 10;
      low -= size > 0 ? margin : is_signed ? 1 : 0;
      high += size > 0 ? margin : 1;
    }
    if (!is_signed && low < high / 4) low = 0;
    if (diverging && low < 0 && high > 0) {
      high = std::max(-low, high);
      low = -high;
    }
    const double step = round_step((high - low) / 40);
    low = step * std::floor(low / step + 0.05) + 0.0;
    high = step * std::ceil(high / step - 0.05) + 0.0;
  }
  return {
      {low, high}, diverging, is_signed || low > 0, is_temperature && series.colors == ColorMap::automatic};
}

}  // namespace ostro::picture
