#include "report/picture/frame.hpp"

#include <fmt/format.h>

#include <cmath>

#include "report/picture/canvas.hpp"
#include "report/picture/ticks.hpp"

namespace ostro::picture {
namespace {

/// Paints the field, which is interpolated bilinearly between the samples.
void paint_field(Canvas& canvas, const SliceLayout& layout, const BodyLayer& bodies,
                 const SliceValues& values, const ColorScale& scale) {
  const int width = layout.across.pixels, height = layout.up.pixels, columns = values.columns;
  const double per_value = Canvas::map_colors / (scale.range.high - scale.range.low);
  const double gain = values.code_size() * per_value,
               offset = (values.span.low - scale.range.low) * per_value;
  const auto color_of = [&](std::uint16_t code) {
    return code == SliceValues::not_finite ? NAN : offset + gain * code;
  };
  std::vector<double> places(width), line(columns + 1);
  for (int x = 0; x < width; ++x) places[x] = layout.across.sample_at(x);
  for (int y = 0; y < height; ++y) {
    const double place = layout.up.sample_at(y), rise = place - int(place);
    const std::uint16_t* below = &values.codes[std::size_t(place) * columns];
    const std::uint16_t* above = rise > 0 ? below + columns : below;
    for (int column = 0; column < columns; ++column)
      line[column] = (1 - rise) * color_of(below[column]) + rise * color_of(above[column]);
    std::uint8_t* pixels = canvas.row(layout.top + height - 1 - y) + layout.left;
    const std::uint8_t* solid = &bodies.solid[std::size_t(y) * width];
    const std::uint8_t* outline = &bodies.outline[std::size_t(y) * width];
    for (int x = 0; x < width; ++x) {
      const int column = int(places[x]);
      const double color = line[column] + (places[x] - column) * (line[column + 1] - line[column]);
      const std::uint8_t index = solid[x] != 0 ? Canvas::body
                                 : std::isnan(color)
                                     ? Canvas::not_finite
                                     : std::uint8_t(std::clamp(color, 0.0, Canvas::map_colors - 1.0));
      pixels[x] = outline[x] == 0 ? index : Canvas::inked(index, outline[x] / 255.0);
    }
  }
}

int rule_width(double em) { return std::max(1, int(em / 14)); }

void draw_scale_below(Canvas& canvas, ValueRange range, int left, int top, int length, double em) {
  const int rule = rule_width(em);
  for (const Tick& tick : ticks_between(range.low, range.high, length, 2 * em, 0.6 * em)) {
    const double x = left + (tick.value - range.low) / (range.high - range.low) * (length - rule);
    canvas.fill(int(std::lround(x)), top, rule, int(0.4 * em), Canvas::ink);
    canvas.text(tick.label, x + rule / 2.0, top + 1.05 * em, 0.9 * em, 0.5);
  }
}

void draw_axes(Canvas& canvas, const SliceLayout& layout) {
  const double em = layout.em;
  const int rule = rule_width(em), width = layout.across.pixels, height = layout.up.pixels;
  const int bottom = layout.top + height, tick_length = int(0.4 * em);
  const double reach = std::max({-layout.across.low, layout.across.high, -layout.up.low, layout.up.high});
  const double per_metre = reach < 1e-3 ? 1e6 : reach < 0.1 ? 1e3 : 1;
  const char* unit = reach < 1e-3 ? "µm" : reach < 0.1 ? "mm" : "m";
  draw_scale_below(canvas, {per_metre * layout.across.low, per_metre * layout.across.high}, layout.left,
                   bottom, width, em);
  for (const Tick& tick :
       ticks_between(per_metre * layout.up.low, per_metre * layout.up.high, height, 2.2 * em, 0)) {
    const double y = bottom - rule - layout.up.pixel_of(tick.value / per_metre) * (height - rule) / height;
    canvas.fill(layout.left - tick_length, int(std::lround(y)), tick_length, rule, Canvas::ink);
    canvas.text(tick.label, layout.left - 0.7 * em, y + rule / 2.0, 0.9 * em, 1);
  }
  const auto name = [&](const PlotAxis& side) { return fmt::format("{} ({})", "xyz"[side.axis], unit); };
  canvas.text(name(layout.across), layout.left + width / 2.0, bottom + 2.35 * em, 0.9 * em, 0.5);
  canvas.text(name(layout.up), layout.left - 0.7 * em, layout.top - 1.2 * em, 0.9 * em, 1);
}

/// A pointed end stands for all values beyond it.
void draw_color_bar(Canvas& canvas, const SliceLayout& layout, const ColorScale& scale,
                    const std::string& label) {
  const double em = layout.em;
  const int length = int(std::min(32 * em, layout.width - 10 * em)), thickness = int(em) | 1;
  const int left = layout.left + (layout.across.pixels - length) / 2;
  const int top = layout.top + layout.up.pixels + int(4 * em);
  for (int x = scale.open_below ? -thickness : 0; x < length + thickness; ++x) {
    const int inset = std::max({0, -x, x - length + 1}) / 2;
    canvas.fill(left + x, top + inset, 1, thickness - 2 * inset,
                std::clamp(int((x + 0.5) / length * Canvas::map_colors), 0, Canvas::map_colors - 1));
  }
  draw_scale_below(canvas, scale.range, left, top + thickness, length, em);
  canvas.text(label, left + length / 2.0, top + thickness + 2.55 * em, em, 0.5);
}

/// Cuts whole letters off the end, if it is too long.
std::string fitted(std::string text, double size, double room) {
  if (Canvas::text_width(text, size) <= room) return text;
  text.resize(std::min<std::size_t>(text.size(), 600));
  while (!text.empty() && Canvas::text_width(text + "…", size) > room) {
    while (text.size() > 1 && (text.back() & 0xC0) == 0x80) text.pop_back();
    text.pop_back();
  }
  return text + "…";
}

}  // namespace

Png draw_frame(const SliceLayout& layout, const BodyLayer& bodies, const SliceValues& values,
               const ColorScale& scale, const FrameLabels& labels) {
  Canvas canvas(layout.width, layout.height);
  const double em = layout.em;
  const std::string time = "t = " + number_text(values.time) + " s";
  if (em > 0) {
    const int rule = rule_width(em);
    canvas.fill(layout.left - rule, layout.top - rule, layout.across.pixels + 2 * rule,
                layout.up.pixels + 2 * rule, Canvas::ink);
    draw_axes(canvas, layout);
    draw_color_bar(canvas, layout, scale, labels.quantity);
    const double time_left =
        layout.width - 9.5 * em;  // It is fixed, so that the text does not jump between frames.
    canvas.text(fitted(labels.title, em, time_left - 2 * em), em, 1.1 * em, em, 0);
    canvas.text(time, time_left, 1.1 * em, em, 0);
  }
  paint_field(canvas, layout, bodies, values, scale);
  Png png{layout.width, layout.height, Canvas::palette(scale), canvas.pixels()};
  png.notes = {{"Title", labels.quantity}, {"Description", time}};
  return png;
}

}  // namespace ostro::picture
