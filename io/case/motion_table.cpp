#include "io/case/motion_table.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "core/spelling.hpp"
#include "io/case/table_header.hpp"
#include "io/case/text_file.hpp"

namespace ostro {
namespace {

/// The axis in a title such as "y", "dy [mm]", "pos_y" or "angleY".
std::optional<int> axis_of_title(const std::string& title) {
  std::string words;
  for (const char letter : title) {
    if (letter >= 'A' && letter <= 'Z' && !words.empty() && words.back() >= 'a') words += ' ';
    words += (letter >= 'a' && letter <= 'z') || (letter >= 'A' && letter <= 'Z') ? letter : ' ';
  }
  words = lower_case(words);
  for (std::string_view word : split_text(words, ' ')) {
    if (word.size() == 2 && std::string_view("dru").find(word[0]) != std::string_view::npos)
      word.remove_prefix(1);
    if (word.size() == 1 && word[0] >= 'x') return word[0] - 'x';
  }
  return std::nullopt;
}

/// The first, unless the header says that the time is in another.
std::size_t column_of_time(const NumberTable& table, Dimension dimension) {
  for (std::size_t column = 1; column < table.rows[0].values.size(); ++column) {
    try {
      if (read_table_header(table, TableKind::waveform, dimension, {0, column}).is_swapped) return column;
    } catch (
        const Error&) {  // NOLINT(bugprone-empty-catch): a real fault comes again with the right columns.
    }
  }
  return 0;
}

/// The component that each column of values gives.
std::vector<int> axes_of_columns(const NumberTable& table, const std::vector<std::string>& titles,
                                 const std::vector<std::size_t>& columns, int components) {
  const auto names_axis = [](const std::string& title) { return axis_of_title(title).has_value(); };
  if (std::size_t(std::ranges::count_if(titles, names_axis)) > columns.size())
    throw table.fault(table.rows[0].line,
                      "an axis has a title but no numbers; fill its column, or remove it");
  std::vector<int> named, in_order;
  for (const std::size_t column : columns) {
    if (const std::optional<int> axis = axis_of_title(column < titles.size() ? titles[column] : ""))
      named.push_back(*axis);
    in_order.push_back(int(in_order.size()));
  }
  const auto is_component = [&](int axis) { return axis < components; };
  if (components > 1 && std::set(named.begin(), named.end()).size() == columns.size()) {
    if (std::ranges::all_of(named, is_component)) return named;
    throw table.fault(table.rows[0].line, "a column is for z, but the case is 2D; remove it");
  }
  if (int(columns.size()) == components) return in_order;
  throw table.fault(
      table.rows[0].line,
      fmt::format("this row has {} numbers, but the table takes {}; remove other columns, and use semicolons "
                  "between numbers with decimal commas",
                  columns.size() + 1,
                  components == 1   ? "t and one value"
                  : components == 2 ? "t, x and y, or columns whose titles name their axes"
                                    : "t, x, y and z, or columns whose titles name their axes"));
}

/// A unit that is written once, as in "t, x, y (mm)", is that of all values.
Unit unit_of_values(const NumberTable& table, const std::vector<TableHeader>& headers, std::size_t column,
                    Dimension dimension) {
  std::optional<ColumnUnit> written = headers[column].units[1];
  for (const TableHeader& header : headers)
    if (!written) written = header.units[1];
  if (!written) return {};
  if (written->unit.dimension == dimension) return written->unit;
  throw table.fault(written->line,
                    fmt::format("{} is {}, but this table takes {}", in_quotes(written->text),
                                describe_dimension(written->unit.dimension), describe_dimension(dimension)));
}

}  // namespace

std::string fault_of_row_time(double earlier, double time) {
  if (time > earlier) return {};
  if (time < earlier) return fmt::format("times must rise, but {:g} s follows {:g} s", time, earlier);
  return fmt::format("two rows have the time {:g} s, but a body cannot jump; give it time to get there",
                     time);
}

Courses parse_motion_table(std::string_view bytes, const std::string& file, Dimension dimension,
                           int components) {
  const NumberTable table = parse_number_table(bytes, file, TableKind::waveform);
  const std::size_t width = table.rows[0].values.size();
  if (width > 4)
    throw table.fault(table.rows[0].line,
                      "a table of motion has t and at most three values; remove other columns, and use "
                      "semicolons between numbers with decimal commas");
  const std::size_t time_column = column_of_time(table, dimension);
  std::vector<std::size_t> columns;
  std::vector<TableHeader> headers;
  for (std::size_t column = 0; column < width; ++column) {
    if (column == time_column) continue;
    columns.push_back(column);
    headers.push_back(read_table_header(table, TableKind::waveform, dimension, {time_column, column}));
  }
  const std::vector<int> axes = axes_of_columns(table, headers[0].titles, columns, components);
  const Unit time_unit = headers[0].units[0].value_or(ColumnUnit{}).unit;

  Courses courses;
  for (std::size_t column = 0; column < headers.size(); ++column) {
    const Unit unit = unit_of_values(table, headers, column, dimension);
    auto& samples = courses.at(axes[column]).table;
    for (const NumberRow& row : table.rows) {
      if (row.values.size() != width) {
        throw table.fault(
            row.line, fmt::format("this row has {} numbers, but the first has {}", row.values.size(), width));
      }
      const double time = time_unit.to_si(row.values[time_column]),
                   value = unit.to_si(row.values[columns[column]]);
      if (!(std::abs(time) <= 1e30 && std::abs(value) <= 1e30))
        throw table.fault(row.line, "this number is too large");
      if (!samples.empty() && time <= samples.back().first)
        throw table.fault(row.line, fault_of_row_time(samples.back().first, time));
      samples.emplace_back(time, value);
    }
  }
  return courses;
}

}  // namespace ostro
