// A picture of one byte a pixel, which compresses several times faster and smaller than true colour. The
// palette holds the colour map, greys for text and bodies, and darkened map colours for the soft edges of
// outlines.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "report/picture/color_map.hpp"

namespace ostro::picture {

class Canvas {
 public:
  /// The first indices are those of the colour map, from low to high.
  static constexpr int map_colors = 200;
  static constexpr int greys = 22, shades = 3, shaded_colors = 11;
  static constexpr std::uint8_t ink = map_colors, paper = map_colors + greys - 1, body = paper - 8,
                                not_finite = 255;
  static_assert(map_colors + greys + shades * shaded_colors == not_finite);

  Canvas(int width, int height)
      : width_(width), height_(height), pixels_(std::size_t(width) * height, paper) {}

  static std::string palette(const ColorScale& scale);
  /// Returns the index of `under` with a share of it, from 0 to 1, covered by ink.
  static std::uint8_t inked(std::uint8_t under, double coverage);

  [[nodiscard]] const std::vector<std::uint8_t>& pixels() const { return pixels_; }
  std::uint8_t* row(int y) { return &pixels_[std::size_t(y) * width_]; }
  /// Both fill() and text() leave out what falls outside the canvas.
  void fill(int left, int top, int width, int height, std::uint8_t index);
  /// `anchor` is the share of the text that lies left of `x`. `y` is the middle of its digits, and `size` its
  /// em in pixels.
  void text(std::string_view utf8, double x, double y, double size, double anchor);
  static double text_width(std::string_view utf8, double size);

 private:
  int width_, height_;
  std::vector<std::uint8_t> pixels_;
};

}  // namespace ostro::picture
