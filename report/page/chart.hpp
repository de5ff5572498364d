// Line charts as inline SVG.
#pragma once

#include <cmath>
#include <optional>
#include <string>
#include <vector>

#include "report/page/html.hpp"

namespace ostro::report {

struct ChartPoint {
  double x = 0, y = 0;
  double error = 0;  ///< Half the length of the error bar.
};

enum class Stroke {
  line,
  dotted_line,  ///< The line has a dot at each point.
  rings,        ///< Unconnected rings mark reference values.
  horizontal,   ///< A dashed line across the chart at its one point's y, with its error as a band.
};

struct Curve {
  static constexpr int ink = -1;

  std::string name;
  std::vector<ChartPoint> points;  ///< Those that are not finite are left out.
  Stroke stroke = Stroke::line;
  int color = 0;
};

struct Chart {
  std::string title, x_label;
  std::vector<Curve> curves;
  std::string caption;
  bool log_x = false, log_y = false;
  std::vector<std::string> categories;  ///< If any, they label x = 0, 1, ...
  std::optional<double> x_from;         ///< Widens the axis to this.
  std::optional<double> shaded_from;    ///< Marks the part beyond this x.
  /// If what lies before this x is far larger than the rest, it runs off the scale, and the caption says so.
  std::optional<double> start_up_until;

  /// The markup is empty if there is no point to show.
  [[nodiscard]] Html html() const;
};

Html chart_grid(const std::vector<Chart>& charts);

}  // namespace ostro::report
