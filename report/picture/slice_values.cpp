#include "report/picture/slice_values.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <sstream>

namespace ostro::picture {
namespace {

constexpr const char* values_keyword = "Ostro values";
constexpr int values_format = 1;

/// Gives two layers of solid cells the mean of their known neighbours.
void continue_into_solid(std::vector<double>& values, std::vector<float> unknown, int columns) {
  const int rows = int(values.size()) / columns;
  for (int layer = 0; layer < 2; ++layer) {
    std::vector<int> reached;
    for (int at = 0; at < columns * rows; ++at) {
      if (unknown[at] == 0) continue;
      const int x = at % columns, y = at / columns;
      double sum = 0;
      int count = 0;
      for (const int next : {x > 0 ? at - 1 : at, x < columns - 1 ? at + 1 : at, y > 0 ? at - columns : at,
                             y < rows - 1 ? at + columns : at}) {
        if (unknown[next] != 0) continue;
        sum += values[next];
        ++count;
      }
      if (count == 0) continue;
      values[at] = sum / count;
      reached.push_back(at);
    }
    for (const int at : reached) unknown[at] = 0;
  }
}

}  // namespace

SliceValues make_slice_values(std::vector<double> values, const std::vector<float>& solid, int columns,
                              double time, double extreme_share, std::optional<ValueRange> shown) {
  SliceValues slice{columns, int(values.size()) / columns, time};
  std::vector<double> fluid;
  for (std::size_t at = 0; at < values.size(); ++at)
    if (solid[at] == 0 && std::isfinite(values[at])) fluid.push_back(values[at]);
  slice.typical = typical_range(fluid, extreme_share);
  if (!fluid.empty()) {
    // A few wild cells must not take all the codes: the range that is shown keeps a thousand at least.
    const auto [low, high] = shown.value_or(slice.typical);
    const auto [least, most] = std::minmax_element(fluid.begin(), fluid.end());
    const double floor = low - 32 * (high - low), ceiling = high + 32 * (high - low);
    slice.span = {std::clamp<double>(*least, floor, ceiling), std::clamp<double>(*most, floor, ceiling)};
  }
  if (fluid.size() < values.size()) continue_into_solid(values, solid, columns);
  const double per_value = slice.code_size() > 0 ? 1 / slice.code_size() : 0;
  slice.codes.reserve(values.size());
  for (const double value : values) {
    const double code = (std::clamp(value, slice.span.low, slice.span.high) - slice.span.low) * per_value;
    slice.codes.push_back(std::isfinite(value) ? std::uint16_t(std::lround(code)) : SliceValues::not_finite);
  }
  return slice;
}

Png to_png(const SliceValues& values) {
  Png png{values.columns, values.rows};
  png.notes[values_keyword] = fmt::format("{} {} {} {} {} {}", values_format, values.time, values.typical.low,
                                          values.typical.high, values.span.low, values.span.high);
  png.pixels.reserve(2 * values.codes.size());
  for (const std::uint16_t code : values.codes) {
    png.pixels.push_back(code >> 8);
    png.pixels.push_back(code & 0xFF);
  }
  return png;
}

std::optional<SliceValues> slice_values_from(const Png& png) {
  SliceValues values{png.width, png.height};
  std::istringstream note(png.note(values_keyword));
  note.imbue(std::locale::classic());
  int format = 0;
  note >> format >> values.time >> values.typical.low >> values.typical.high >> values.span.low >>
      values.span.high;
  if (!note || format != values_format || !png.palette.empty()) return {};
  for (std::size_t at = 0; at < png.pixels.size(); at += 2)
    values.codes.push_back(png.pixels[at] << 8 | png.pixels[at + 1]);
  return values;
}

}  // namespace ostro::picture
