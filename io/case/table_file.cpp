#include "io/case/table_file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <span>

#include "core/spelling.hpp"
#include "io/case/number_table.hpp"
#include "io/case/table_header.hpp"

namespace ostro {
namespace {

void require_two_columns(const NumberTable& table, const NumberRow& row, std::string_view columns) {
  if (row.values.size() == 2) return;
  throw table.fault(
      row.line, fmt::format("this row has {} numbers, but the table takes {}; remove other columns, and use "
                            "semicolons between numbers with decimal commas",
                            row.values.size(), columns));
}

bool holds_counts(const NumberRow& row) {
  return row.values[0] >= 2 && std::ranges::all_of(row.values, [](double value) {
           return value >= 0 && value == std::floor(value);
         });
}

/// Vascular solvers start a waveform with the numbers of its rows and of its Fourier modes. Such a line is no
/// row, since the time falls after it.
void drop_waveform_counts(NumberTable& table, std::size_t time_column) {
  const NumberRow& first = table.rows[0];
  const std::size_t rows = table.rows.size() - 1;
  if (rows < 2 || !holds_counts(first) || table.rows[1].values[time_column] > first.values[time_column])
    return;
  if (first.values[0] != double(rows)) {
    throw table.fault(first.line,
                      fmt::format("times must rise; if this line counts the rows, it announces {:g}, "
                                  "but {} follow, so the file may be cut short",
                                  first.values[0], rows));
  }
  table.rows.erase(table.rows.begin());
}

/// What turns the second column into a factor on the value that the case gives.
Unit factor_unit(const NumberTable& table, const ColumnUnit& column, const ScaledValue& scaled,
                 std::vector<std::string>* warnings) {
  if (column.unit.dimension == Dimension{}) return column.unit;
  const auto has_size = [&](const Unit& unit) {
    return scaled.size && std::abs(*scaled.size / unit.si_factor - 1) < 1e-9;
  };
  const bool fits = column.unit.dimension == scaled.unit.dimension;
  // A value of one unit, whichever, says that the table holds the values themselves.
  if (fits && has_size(column.unit)) return {};
  if (fits && has_size(scaled.unit)) return {column.unit.si_factor / scaled.unit.si_factor};
  const std::string states = fmt::format("the second column is in {}", column.text);
  if (!fits && has_size(scaled.unit)) {
    throw table.fault(column.line,
                      fmt::format("{}, but '{}' takes {}; convert the column, or remove its unit to use "
                                  "it as a plain factor",
                                  states, scaled.key, describe_dimension(scaled.unit.dimension)));
  }
  if (fits && !is_same_unit(column.unit, scaled.unit)) {
    throw table.fault(column.line,
                      fmt::format("{}, but '{}' has a size of its own; write it as 1 {}, or remove the "
                                  "column's unit to use it as a plain factor",
                                  states, scaled.key, column.text));
  }
  if (warnings != nullptr && (!fits || scaled.size)) {
    warnings->push_back(
        locate({table.file, column.line},
               fmt::format("{}, but '{}' has a size of its own, which the column's bare numbers "
                           "multiply; remove the column's unit if that is meant",
                           states, scaled.key)));
  }
  return {};
}

/// Some programs start an outline with the number of its points, or with the four bounds of their grid.
void drop_outline_preamble(NumberTable& table) {
  const std::vector<double>& first = table.rows[0].values;
  const auto points = std::span(table.rows).subspan(1);
  const auto is_far_left = [&](const NumberRow& row) { return 2 * std::abs(row.values[0]) < first[0]; };
  const bool is_count = holds_counts(table.rows[0]) && first[0] == double(points.size()) && first[1] <= 3 &&
                        std::ranges::all_of(points, is_far_left);
  const bool is_bounds =
      first.size() == 4 && points[0].values.size() == 2 && first[0] < first[1] && first[2] < first[3];
  if (points.size() > 2 && (is_count || is_bounds)) table.rows.erase(table.rows.begin());
}

/// Puts Lednicer's two sides, each from the leading edge, into one loop.
void close_lednicer_order(std::vector<Vec3>& points, const NumberTable& table) {
  const Vec3 counts = points[0];
  if (counts.x < 2 || counts.y < 2 || counts.x != std::floor(counts.x) || counts.y != std::floor(counts.y))
    return;
  const auto sides = std::span(points).subspan(1);
  if (counts.x + counts.y == double(sides.size())) {
    const auto upper = std::ptrdiff_t(counts.x);
    if (sides[0].x < sides[upper - 1].x && sides[upper].x < sides.back().x) {
      std::ranges::reverse(sides.first(upper));
      points.erase(points.begin());
    }
  } else if (sides.size() > 8 && std::ranges::all_of(sides, [](Vec3 point) { return norm(point) < 1.5; })) {
    throw table.fault(
        table.rows[0].line,
        fmt::format("this line announces {:g} + {:g} points, but {} follow; the file may be cut short",
                    counts.x, counts.y, sides.size()));
  }
}

/// What turns a column of coordinates into the body's unit.
Unit coordinate_unit(const NumberTable& table, const std::optional<ColumnUnit>& column,
                     const OutlineScale& scale) {
  if (!column || column->unit.dimension == Dimension{}) return column ? column->unit : Unit{};
  if (scale.unit) {
    if (is_same_unit(column->unit, {*scale.unit, Dimension{1}})) return {};
    throw table.fault(column->line,
                      fmt::format("the coordinates are in {}, but the body's 'unit' is another; remove "
                                  "one of the two",
                                  column->text));
  }
  if (scale.has_factor && column->unit.si_factor != 1) {
    throw table.fault(column->line,
                      fmt::format("the coordinates are in {0}, and the body's 'scale' may be meant to "
                                  "convert them; remove it, or add 'unit: {0}' to have both apply",
                                  column->text));
  }
  return column->unit;
}

}  // namespace

std::vector<std::pair<double, double>> parse_waveform_table(std::string_view bytes, const std::string& file,
                                                            const ScaledValue& scaled,
                                                            std::vector<std::string>* warnings) {
  NumberTable table = parse_number_table(bytes, file, TableKind::waveform);
  for (const NumberRow& row : table.rows) require_two_columns(table, row, "t and a factor");
  const TableHeader header = read_table_header(table, TableKind::waveform, scaled.unit.dimension);
  const std::size_t time_column = header.is_swapped ? 1 : 0;
  drop_waveform_counts(table, time_column);
  const auto& [times, values] = header.units;
  const Unit time_unit = times ? times->unit : Unit{};
  const Unit value_unit = values ? factor_unit(table, *values, scaled, warnings) : Unit{};
  std::vector<std::pair<double, double>> samples;
  for (const NumberRow& row : table.rows) {
    const double time = time_unit.to_si(row.values[time_column]);
    const double factor = value_unit.to_si(row.values[1 - time_column]);
    if (!(std::abs(time) <= 1e30 && std::abs(factor) <= 1e30))
      throw table.fault(row.line, "this number is too large");
    if (!samples.empty() && time <= samples.back().first) {
      throw table.fault(
          row.line, fmt::format("times must rise, but {:g} s follows {:g} s", time, samples.back().first));
    }
    samples.emplace_back(time, factor);
  }
  return samples;
}

std::vector<Vec3> parse_outline_table(std::string_view bytes, const std::string& file,
                                      const OutlineScale& scale) {
  NumberTable table = parse_number_table(bytes, file, TableKind::outline);
  drop_outline_preamble(table);
  const TableHeader header = read_table_header(table, TableKind::outline);
  const bool has_zero_z = std::ranges::all_of(
      table.rows, [](const NumberRow& row) { return row.values.size() == 3 && row.values[2] == 0; });
  std::vector<Vec3> points;
  for (const NumberRow& row : table.rows) {
    if (!has_zero_z) require_two_columns(table, row, "x and y");
    points.push_back({row.values[header.is_swapped ? 1 : 0], row.values[header.is_swapped ? 0 : 1], 0});
  }
  close_lednicer_order(points, table);
  // A unit that is written once, as in "x y (mm)", is that of both columns.
  const auto& [x, y] = header.units;
  const Unit x_unit = coordinate_unit(table, x ? x : y, scale);
  const Unit y_unit = coordinate_unit(table, y ? y : x, scale);
  for (Vec3& point : points) point = {x_unit.to_si(point.x), y_unit.to_si(point.y), 0};
  return points;
}

}  // namespace ostro
