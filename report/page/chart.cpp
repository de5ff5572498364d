#include "report/page/chart.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "report/picture/ticks.hpp"

namespace ostro::report {
namespace {

using picture::number_text;
using picture::Tick;

constexpr double chart_width = 460, chart_height = 250, plot_top = 8, plot_bottom = 208, plot_right = 444;
constexpr double letter_width = 7.4;

struct Extent {
  double low = HUGE_VAL, high = -HUGE_VAL;

  void take(double value) {
    if (!std::isfinite(value)) return;
    low = std::min(low, value);
    high = std::max(high, value);
  }
  [[nodiscard]] double size() const { return high - low; }
};

struct ChartAxis {
  bool is_log = false;
  Extent extent;  ///< On a logarithmic axis, this is the extent of the logarithms.
  double from = 0, to = 0;

  /// Returns NaN for a value that has no place on the axis. The values of a diverged flow are clamped, so
  /// that they cannot overflow.
  [[nodiscard]] double scaled(double value) const {
    if (!std::isfinite(value) || (is_log && value <= 0)) return NAN;
    return is_log ? std::log10(value) : std::clamp(value, -1e300, 1e300);
  }
  [[nodiscard]] double place(double value) const {
    return std::clamp(from + (scaled(value) - extent.low) / extent.size() * (to - from), -1e5, 1e5);
  }

  void pad(double share) {
    const double size = std::max(std::abs(extent.low), std::abs(extent.high));
    const double margin = extent.size() > 1e-7 * size ? share * extent.size()
                          : is_log || size == 0       ? 1
                                                      : size / 100;
    extent = {extent.low - margin, extent.high + margin};
  }

  [[nodiscard]] std::vector<Tick> ticks(double room, double room_per_letter) const {
    const double length = std::abs(to - from);
    if (!is_log) return picture::ticks_between(extent.low, extent.high, length, room, room_per_letter);
    if (extent.size() < 1)
      return picture::ticks_between(std::pow(10, extent.low), std::pow(10, extent.high), length / 2, room,
                                    room_per_letter);
    const double decades_apart = extent.size() / length * (room + 3 * room_per_letter);
    const int every = int(std::ceil(decades_apart));
    std::vector<Tick> all;
    for (int decade = every * int(std::floor(extent.low / every)); decade <= extent.high; decade += every)
      for (const double factor : {1, 2, 5}) {
        const double value = factor * std::pow(10, decade);
        if ((factor == 1 || decades_apart < 0.3) && scaled(value) >= extent.low &&
            scaled(value) <= extent.high)
          all.push_back({value, extent.low < -4 ? fmt::format("{}e{}", factor, number_text(decade))
                                                : number_text(value)});
      }
    return all;
  }
};

std::string color_class(int color) { return color == Curve::ink ? "ink" : fmt::format("c{}", color % 8); }

std::string svg_path(const char* style, const std::string& commands) {
  return commands.empty() ? "" : fmt::format(R"(<path class="{}" d="{}"/>)", style, commands);
}

std::string svg_marker(Stroke stroke, double x, double y) {
  if (stroke != Stroke::rings && stroke != Stroke::dotted_line) return "";
  return fmt::format(R"(<circle class="{}" cx="{:.1f}" cy="{:.1f}" r="{}"/>)",
                     stroke == Stroke::rings ? "ring" : "dot", x, y, stroke == Stroke::rings ? 4.2 : 2.4);
}

std::string svg_text(const char* style, double x, double y, const std::string& text) {
  return element(fmt::format(R"(text{} x="{:.1f}" y="{:.1f}")", style, x, y), text).markup();
}

std::string svg_curve(const Curve& curve, const ChartAxis& x_axis, const ChartAxis& y_axis) {
  std::string line, bars, marks;
  for (const ChartPoint& point : curve.points) {
    const double x = x_axis.place(point.x), y = y_axis.place(point.y);
    const double top = y_axis.place(point.y + point.error), bottom = y_axis.place(point.y - point.error);
    const bool has_error = bottom - top > (curve.stroke == Stroke::rings ? 9 : 0.5);
    if (curve.stroke == Stroke::horizontal && std::isfinite(y)) {
      marks += svg_path("dashed", fmt::format("M0 {:.1f}H{}", y, chart_width));
      if (has_error)
        marks += svg_path("band", fmt::format("M0 {:.1f}H{}V{:.1f}H0z", top, chart_width, bottom));
    } else if (std::isfinite(x + y)) {
      line += fmt::format("{}{:.1f} {:.1f}", line.empty() ? 'M' : ' ', x, y);
      if (has_error) bars += fmt::format("M{:.1f} {:.1f}h6m-3 0V{:.1f}m-3 0h6", x - 3, top, bottom);
      marks += svg_marker(
          curve.points.size() == 1 && curve.stroke == Stroke::line ? Stroke::dotted_line : curve.stroke, x,
          y);
    }
  }
  return fmt::format(R"(<g class="{}">{}{}{}</g>)", color_class(curve.color),
                     curve.stroke == Stroke::rings ? "" : svg_path("line", line), svg_path("bars", bars),
                     marks);
}

Html legend_of(const std::vector<Curve>& curves) {
  Html legend;
  for (const Curve& curve : curves) {
    if (curve.name.empty() || curve.points.empty()) continue;
    const char* style = curve.stroke == Stroke::horizontal ? "dashed" : "line";
    const std::string sample =
        (curve.stroke == Stroke::rings ? "" : svg_path(style, "M0 5H20")) + svg_marker(curve.stroke, 10, 5);
    const std::string opening =
        fmt::format(R"(svg class="{}" viewBox="0 0 20 10")", color_class(curve.color));
    legend += element("span", element(opening, Html::raw(sample)) + curve.name);
  }
  return element(R"(p class="legend")", legend);
}

std::vector<Tick> category_ticks(const std::vector<std::string>& categories, double length) {
  std::size_t letters = 1;
  for (const std::string& name : categories) letters = std::max(letters, name.size() + 1);
  const auto every = std::size_t(std::ceil(double(categories.size() * letters) * letter_width / length));
  std::vector<Tick> ticks;
  for (std::size_t at = 0; at < categories.size(); at += every) ticks.push_back({double(at), categories[at]});
  return ticks;
}

}  // namespace

Html Chart::html() const {
  ChartAxis x_axis{log_x, {}, 0, plot_right}, y_axis{log_y, {}, plot_bottom, plot_top};
  Extent settled;
  bool has_markers = false;
  for (const Curve& curve : curves)
    for (const ChartPoint& point : curve.points) {
      if (std::isnan(y_axis.scaled(point.y))) continue;
      if (curve.stroke != Stroke::horizontal) x_axis.extent.take(x_axis.scaled(point.x));
      has_markers |= curve.stroke == Stroke::rings || curve.stroke == Stroke::dotted_line;
      for (const double value : {point.y, point.y - point.error, point.y + point.error}) {
        y_axis.extent.take(y_axis.scaled(value));
        if (curve.stroke != Stroke::line || point.x >= start_up_until.value_or(0))
          settled.take(y_axis.scaled(value));
      }
    }
  if (!(x_axis.extent.size() >= 0)) return {};
  std::string whole_caption = caption;
  if (start_up_until && settled.size() > 0 && y_axis.extent.size() > 4 * settled.size()) {
    whole_caption =
        joined({caption, fmt::format("The start runs off the scale: all values lie from {} to {}.",
                                     number_text(y_axis.extent.low, 4), number_text(y_axis.extent.high, 4))},
               " ");
    y_axis.extent = settled;
    y_axis.pad(0.15);
  }
  if (x_from) x_axis.extent.take(*x_from);
  x_axis.pad(!categories.empty() ? 0.1 : has_markers ? 0.03 : 0);
  y_axis.pad(0.06);

  const std::vector<Tick> y_ticks = y_axis.ticks(28, 0);
  std::ptrdiff_t letters = 5;
  for (const Tick& tick : y_ticks)
    letters = std::max(letters, std::count_if(tick.label.begin(), tick.label.end(),
                                              [](char letter) { return (letter & 0xC0) != 0x80; }));
  const double left = x_axis.from = std::round(12 + letter_width * double(letters));
  std::string grid, labels, plot;
  for (const Tick& tick : y_ticks) {
    grid += fmt::format("M{} {:.1f}H{}", left, y_axis.place(tick.value), plot_right);
    labels += svg_text(R"( class="end")", left - 6, y_axis.place(tick.value) + 4, tick.label);
  }
  for (const Tick& tick :
       categories.empty() ? x_axis.ticks(26, letter_width) : category_ticks(categories, plot_right - left)) {
    grid += fmt::format("M{:.1f} {}V{}", x_axis.place(tick.value), plot_top, plot_bottom + 4);
    labels += svg_text("", x_axis.place(tick.value), plot_bottom + 18, tick.label);
  }
  labels += svg_text("", (left + plot_right) / 2, chart_height - 6, x_label);
  if (shaded_from && std::isfinite(*shaded_from))
    plot += svg_path("band c7", fmt::format("M{:.1f} 0H{}V{}H{:.1f}z", x_axis.place(*shaded_from),
                                            chart_width, chart_height, x_axis.place(*shaded_from)));
  for (const Curve& curve : curves) plot += svg_curve(curve, x_axis, y_axis);

  // The inner svg clips the curves to the plot.
  const std::string drawing =
      element("title", title).markup() + svg_path("grid", grid) +
      svg_path("axis", fmt::format("M{} {}V{}H{}", left, plot_top, plot_bottom, plot_right)) + labels +
      fmt::format(R"(<svg x="{0}" y="{1}" width="{2}" height="{3}" viewBox="{0} {1} {2} {3}">{4}</svg>)",
                  left, plot_top, plot_right - left, plot_bottom - plot_top, plot);
  const std::string opening = fmt::format(R"(svg role="img" viewBox="0 0 {} {}")", chart_width, chart_height);
  return element_if_any("figure", element("h3", title) + legend_of(curves) +
                                      element(opening, Html::raw(drawing)) + remark(whole_caption));
}

Html chart_grid(const std::vector<Chart>& charts) {
  Html all;
  for (const Chart& chart : charts) all += chart.html();
  return element_if_any(R"(div class="charts")", all);
}

}  // namespace ostro::report
