#include "setup/motion/course.hpp"

#include <algorithm>
#include <cmath>

namespace ostro {
namespace {

/// Differences of second order over one and two widths, extrapolated to a width of zero. The width starts as
/// a share of the time, which suits a formula of any scale, and shrinks until the two agree.
double rate_of_formula(const Expression& formula, double time, double value) {
  double width = std::ldexp(1.0, std::max(time > 0 ? std::ilogb(time) - 14 : -20, -20));
  const auto rise = [&](double widths) { return formula({}, time + widths * width) - value; };
  for (int tries = 1;; ++tries, width /= 8) {
    const bool is_central = time >= 2 * width;
    const double next = rise(1), second = rise(2), back = is_central ? rise(-1) : 0;
    const double narrow = is_central ? (next - back) / 2 : (4 * next - second) / 2;
    const double wide = is_central ? (second - rise(-2)) / 4 : (4 * second - rise(4)) / 4;
    const double allowed =
        (is_central ? 1e-4 : 1e-5) * (std::abs(next) + std::abs(back)) + 1e-13 * std::abs(value);
    if (std::abs(narrow - wide) <= allowed || tries == 4) return (4 * narrow - wide) / (3 * width);
  }
}

/// The slope of the parabola through a row and its neighbours, limited so that the curve stays between rows
/// (Steffen 1990).
double slope_at_row(const Course& course, std::size_t row) {
  const auto& table = course.table;
  const std::size_t last = table.size() - 1;
  if (!course.repeat && (row == 0 || row == last)) return 0;
  const auto span_and_slope = [&](std::size_t first) {
    const double span = table[first + 1].first - table[first].first;
    return std::pair{span, (table[first + 1].second - table[first].second) / span};
  };
  const auto [left_span, left] = span_and_slope(row == 0 ? last - 1 : row - 1);
  const auto [right_span, right] = span_and_slope(row == last ? 0 : row);
  if (left * right <= 0) return 0;
  const double parabola = (left * right_span + right * left_span) / (left_span + right_span);
  return std::copysign(std::min({2 * std::abs(left), 2 * std::abs(right), std::abs(parabola)}), parabola);
}

CoursePoint point_on_table(const Course& course, double time) {
  const auto& table = course.table;
  const double start = table.front().first, period = table.back().first - start;
  if (course.repeat && period > 0) {
    time -= period * std::floor((time - start) / period);
    if (time < start || time >= table.back().first) time = start;
  }
  const auto after = std::ranges::upper_bound(table, time, {}, &std::pair<double, double>::first);
  if (after == table.begin()) return {table.front().second};
  if (after == table.end()) return {table.back().second};
  const auto row = std::size_t(after - table.begin()) - 1;
  const double span = after->first - table[row].first, share = (time - table[row].first) / span;
  const double mean = (after->second - table[row].second) / span;
  const double first = slope_at_row(course, row), second = slope_at_row(course, row + 1);
  const double square = 3 * mean - 2 * first - second, cube = first + second - 2 * mean;
  return {table[row].second + span * share * (first + share * (square + share * cube)),
          first + share * (2 * square + 3 * share * cube)};
}

}  // namespace

double value_on(const Course& course, double time) {
  return course.table.empty() ? course.formula({}, std::max(time, 0.0)) : point_on_table(course, time).value;
}

CoursePoint point_on(const Course& course, double time) {
  if (!course.table.empty()) return point_on_table(course, time);
  const double value = value_on(course, time);
  return {value, course.is_constant() ? 0 : rate_of_formula(course.formula, std::max(time, 0.0), value)};
}

// Each interval is halved toward its larger change. The change of a continuous formula then dies away.
std::optional<double> first_jump(const Course& course, double from, double until) {
  if (!course.table.empty() || course.is_constant()) return std::nullopt;
  constexpr int intervals = 1009, halvings = 40;
  std::vector<std::pair<double, double>> samples;
  for (int index = 0; index <= intervals; ++index) {
    const double time = std::lerp(from, until, double(index) / intervals);
    samples.emplace_back(time, value_on(course, time));
  }
  const auto [low, high] = std::ranges::minmax(samples, {}, &std::pair<double, double>::second);
  const double least = 1e-3 * (high.second - low.second) + 1e-9 * std::abs(high.second) + 1e-12;
  for (int index = 0; index < intervals; ++index) {
    auto left = samples[index], right = samples[index + 1];
    for (int done = 0; std::abs(right.second - left.second) > least; ++done) {
      if (done == halvings) return right.first;
      const double time = (left.first + right.first) / 2, value = value_on(course, time);
      (std::abs(value - left.second) > std::abs(right.second - value) ? right : left) = {time, value};
    }
  }
  return std::nullopt;
}

}  // namespace ostro
