#include "report/picture/canvas.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#define STBTT_STATIC
#define STB_TRUETYPE_IMPLEMENTATION
#include <stb_truetype.h>

// The font is part of the program, so that pictures are the same on a machine that has none. Only the pages
// that are used get read.
asm(".pushsection .rodata\n.balign 16\n.globl ostro_embedded_font\n.hidden ostro_embedded_font\n"
    "ostro_embedded_font:\n.incbin \"" OSTRO_FONT "\"\n.popsection");
extern "C" const unsigned char ostro_embedded_font[];

namespace ostro::picture {
namespace {

constexpr double ink_brightness = 24;

const stbtt_fontinfo* embedded_font() {
  static const stbtt_fontinfo font = [] {
    stbtt_fontinfo info{};
    stbtt_InitFont(&info, ostro_embedded_font, 0);
    return info;
  }();
  return &font;
}

std::vector<int> glyphs_of(std::string_view utf8) {
  std::vector<int> glyphs;
  for (const char letter : utf8) {
    const auto byte = std::uint8_t(letter);
    const int ones = std::countl_one(byte);
    if (ones == 1 && !glyphs.empty()) {
      glyphs.back() = (glyphs.back() << 6 | (byte & 0x3F)) & 0x1FFFFF;
    } else {
      glyphs.push_back(byte & (0xFF >> ones));
    }
  }
  for (int& glyph : glyphs) glyph = stbtt_FindGlyphIndex(embedded_font(), glyph);
  return glyphs;
}

int advance_of(int glyph) {
  int advance = 0;
  stbtt_GetGlyphHMetrics(embedded_font(), glyph, &advance, nullptr);
  return advance;
}

}  // namespace

std::string Canvas::palette(const ColorScale& scale) {
  std::string bytes;
  const auto add = [&](Rgb color, double coverage) {
    for (const double channel : color)
      bytes += char(std::lround(std::lerp(channel, ink_brightness, coverage)));
  };
  for (int index = 0; index < map_colors; ++index) add(scale.color((index + 0.5) / map_colors), 0);
  for (int grey = 0; grey < greys; ++grey) add({255, 255, 255}, 1 - grey / (greys - 1.0));
  for (int shade = 1; shade <= shades; ++shade)
    for (int color = 0; color < shaded_colors; ++color)
      add(scale.color((color + 0.5) / shaded_colors), shade / (shades + 1.0));
  add({255, 0, 255}, 0);
  return bytes;
}

std::uint8_t Canvas::inked(std::uint8_t under, double coverage) {
  if (under >= ink && under <= paper) return ink + std::lround((under - ink) * (1 - coverage));
  const long shade = std::lround(coverage * (shades + 1));
  if (shade > shades) return ink;
  if (shade == 0 || under >= map_colors) return under;
  return map_colors + greys + (shade - 1) * shaded_colors + under * shaded_colors / map_colors;
}

void Canvas::fill(int left, int top, int width, int height, std::uint8_t index) {
  for (int y = std::max(top, 0); y < std::min(top + height, height_); ++y)
    for (int x = std::max(left, 0); x < std::min(left + width, width_); ++x) row(y)[x] = index;
}

double Canvas::text_width(std::string_view utf8, double size) {
  double units = 0;
  for (const int glyph : glyphs_of(utf8)) units += advance_of(glyph);
  return units * stbtt_ScaleForMappingEmToPixels(embedded_font(), float(size));
}

void Canvas::text(std::string_view utf8, double x, double y, double size, double anchor) {
  const float scale = stbtt_ScaleForMappingEmToPixels(embedded_font(), float(size));
  const int baseline = int(std::lround(y + 0.36 * size));
  const double length = text_width(utf8, size);
  double pen = std::max(1.0, std::min(x - anchor * length, width_ - 1 - length));
  for (const int glyph : glyphs_of(utf8)) {
    int width = 0, height = 0, left = 0, top = 0;
    unsigned char* coverage = stbtt_GetGlyphBitmapSubpixel(
        embedded_font(), scale, scale, float(pen - std::floor(pen)), 0, glyph, &width, &height, &left, &top);
    for (int at = 0; coverage != nullptr && at < width * height; ++at) {
      const int column = int(pen) + left + at % width, line = baseline + top + at / width;
      if (column >= 0 && column < width_ && line >= 0 && line < height_)
        row(line)[column] = inked(row(line)[column], coverage[at] / 255.0);
    }
    stbtt_FreeBitmap(coverage, nullptr);
    pen += double(scale) * advance_of(glyph);
  }
}

}  // namespace ostro::picture
