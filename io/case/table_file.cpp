#include "io/case/table_file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>
#include <span>
#include <stdexcept>
#include <tuple>

#include "core/spelling.hpp"
#include "io/case/quantity.hpp"
#include "io/case/text_file.hpp"

namespace ostro {
namespace {

struct TableLine {
  int number = 0;
  std::string_view text;
};

struct NumberRow {
  int line = 0;
  std::vector<double> values;
};

struct NumberTable {
  std::array<std::string, 2> titles;  ///< Of the first two columns; empty without a header.
  std::vector<NumberRow> rows;
};

Error table_fault(const std::string& file, int line, const std::string& message) {
  return {ExitCode::bad_input, message, {file, line}};
}

/// Without quotes, and without the empty cells at either end.
std::vector<std::string> split_cells(std::string_view line, char separator) {
  std::vector<std::string> cells(1);
  bool is_quoted = false;
  for (const char letter : line) {
    if (letter == '"') {
      is_quoted = !is_quoted;
    } else if (is_quoted || (letter != separator && (separator != ' ' || letter != '\t'))) {
      cells.back() += letter;
    } else if (!cells.back().empty() || (separator != ' ' && cells.size() > 1)) {
      cells.emplace_back();
    }
  }
  for (std::string& cell : cells) cell = std::string(trimmed(cell));
  while (!cells.empty() && cells.back().empty()) cells.pop_back();
  return cells;
}

std::optional<double> read_cell(const std::string& cell) {
  if (const std::optional<double> number = parse_plain_number(cell)) return number;
  if (cell.starts_with(',') || cell.ends_with(',')) return std::nullopt;
  return parse_plain_number(replaced(replaced(cell, ",", "."), "\u2212", "-"));
}

/// Empty unless the line is a row of two or more numbers. Columns of remarks after them are left out.
std::vector<std::string> number_cells(std::string_view line, char separator) {
  std::vector<std::string> cells = split_cells(line, separator);
  while (separator != ' ' && cells.size() > 2 && !read_cell(cells.back())) cells.pop_back();
  if (cells.size() < 2 ||
      !std::ranges::all_of(cells, [](const auto& cell) { return read_cell(cell).has_value(); }))
    return {};
  return cells;
}

/// The one that makes numbers of the most lines. Commas come last, since they may be decimal commas.
char choose_separator(const std::vector<TableLine>& lines) {
  const auto sample = std::span(lines).first(std::min<std::size_t>(lines.size(), 200));
  char best = ',';
  std::ptrdiff_t most = 0;
  for (const char separator : {';', '\t', ' ', ','}) {
    const auto count = std::ranges::count_if(
        sample, [&](const TableLine& line) { return !number_cells(line.text, separator).empty(); });
    if (count > most) best = separator;
    most = std::max(most, count);
  }
  return best;
}

/// Commas in numbers are decimal commas, unless each could part thousands or other numbers have points.
class DecimalMarks {
 public:
  void see(const std::string& cell, int line) {
    has_point_ = has_point_ || cell.find('.') != std::string::npos;
    const std::size_t comma = cell.find(',');
    if (comma == std::string::npos) return;
    if (example_.empty()) std::tie(example_, line_) = std::pair{cell, line};
    const std::size_t first = cell.find_first_of("0123456789");
    is_decimal_ = is_decimal_ || cell.size() - comma != 4 || comma - first > 3 || cell[first] == '0';
  }

  void check(const std::string& file) const {
    if (example_.empty() || (is_decimal_ && !has_point_)) return;
    throw table_fault(
        file, line_,
        "the comma in " + in_quotes(example_) +
            " may be a decimal comma or part thousands; write decimal points and no separators in thousands");
  }

 private:
  std::string example_;
  int line_ = 0;
  bool has_point_ = false, is_decimal_ = false;
};

std::vector<TableLine> lines_with_content(std::string_view text) {
  constexpr std::array spreadsheet_errors{"#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NUM!", "#NAME?"};
  std::vector<TableLine> lines;
  int number = 0;
  for (std::string_view line : split_text(text, '\n')) {
    ++number;
    const auto is_in_line = [&](std::string_view error) {
      return line.find(error) != std::string_view::npos;
    };
    if (std::ranges::none_of(spreadsheet_errors, is_in_line)) line = line.substr(0, line.find('#'));
    line = trimmed(line);
    if (line.starts_with("```")) continue;
    // Aerofoil plotters append the camber line to the outline.
    if (line.starts_with("Camber line")) break;
    if (line.find_first_not_of(",;\t\" ") != std::string_view::npos) lines.push_back({number, line});
  }
  return lines;
}

Error damaged_row(const std::string& file, const TableLine& line) {
  return table_fault(file, line.number,
                     in_quotes(line.text) + " is not a row of two numbers; mend it, or start it with #");
}

/// The line above the numbers may be a damaged row, which must not be lost unnoticed. But a first line that
/// only spaces part is a title, even with a number in it, as "NACA 4412" is.
std::array<std::string, 2> read_header(const TableLine& line, bool is_first, char separator,
                                       const std::string& file) {
  std::vector<std::string> cells = split_cells(line.text, separator);
  const auto is_number = [](const std::string& cell) { return read_cell(cell).has_value(); };
  const auto is_gap = [](const std::string& cell) {
    return lower_case(cell) == "nan" || lower_case(cell) == "inf";
  };
  const bool is_title = is_first && separator == ' ' && std::ranges::none_of(cells, is_gap);
  if (!is_title && std::ranges::any_of(cells, is_number)) throw damaged_row(file, line);
  if (separator == ' ' && cells.size() > 2) return {std::string(line.text), ""};
  cells.resize(2);
  return {cells[0], cells[1]};
}

NumberTable parse_number_table(std::string_view bytes, const std::string& file) {
  const std::string text = decode_text(bytes, {file});
  const std::vector<TableLine> lines = lines_with_content(text);
  const char separator = choose_separator(lines);
  NumberTable table;
  DecimalMarks marks;
  for (std::size_t i = 0; i < lines.size(); ++i) {
    const std::vector<std::string> cells = number_cells(lines[i].text, separator);
    if (cells.empty() && !table.rows.empty()) throw damaged_row(file, lines[i]);
    if (cells.empty()) continue;
    if (table.rows.empty() && i > 0) table.titles = read_header(lines[i - 1], i == 1, separator, file);
    NumberRow& row = table.rows.emplace_back(NumberRow{lines[i].number});
    for (const std::string& cell : cells) {
      marks.see(cell, row.line);
      row.values.push_back(read_cell(cell).value_or(0));
    }
  }
  marks.check(file);
  if (table.rows.size() < 2) throw table_fault(file, 0, "this table needs at least two rows of two numbers");
  return table;
}

/// Swaps the first two columns if the header puts this one second.
void put_first(NumberTable& table, std::string_view title) {
  const auto has_title = [&](const std::string& text) {
    return lower_case(text.substr(0, text.find_first_of(" ([_/"))) == title;
  };
  if (has_title(table.titles[0]) || !has_title(table.titles[1])) return;
  std::swap(table.titles[0], table.titles[1]);
  for (NumberRow& row : table.rows) std::swap(row.values[0], row.values[1]);
}

void require_two_columns(const NumberRow& row, const std::string& file, std::string_view columns) {
  if (row.values.size() == 2) return;
  throw table_fault(
      file, row.line,
      fmt::format("this row has {} numbers, but the table takes {}; remove other columns, and use "
                  "semicolons between numbers with decimal commas",
                  row.values.size(), columns));
}

/// From a title such as "t (ms)", "time [min]", "t/ms" or "time_ms".
Unit time_unit_of(std::string header) {
  std::ranges::replace_if(
      header, [](char letter) { return std::string_view("()[]_/\t").find(letter) != std::string_view::npos; },
      ' ');
  std::vector<std::string> words = split_cells(header, ' ');
  if (words.size() > 2 && words[1] == "in") words.erase(words.begin() + 1);
  if (words.size() < 2 || (lower_case(words[0]) != "t" && lower_case(words[0]) != "time" && words.size() > 2))
    return {};
  try {
    const Unit unit = parse_unit(words[1]);
    return unit.dimension == Dimension{0, 1} ? unit : Unit{};
  } catch (const std::invalid_argument&) {
    return {};
  }
}

/// Puts Lednicer's two sides, each from the leading edge, into one loop.
void close_lednicer_order(std::vector<Vec3>& points, const std::string& file, int line) {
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
    throw table_fault(
        file, line,
        fmt::format("this line announces {:g} + {:g} points, but {} follow; the file may be cut short",
                    counts.x, counts.y, sides.size()));
  }
}

}  // namespace

std::vector<std::pair<double, double>> parse_waveform_table(std::string_view bytes, const std::string& file) {
  NumberTable table = parse_number_table(bytes, file);
  put_first(table, "t");
  put_first(table, "time");
  const Unit unit = time_unit_of(table.titles[0]);
  std::vector<std::pair<double, double>> samples;
  for (const NumberRow& row : table.rows) {
    require_two_columns(row, file, "t and a factor");
    const double time = unit.to_si(row.values[0]);
    if (std::max(std::abs(time), std::abs(row.values[1])) > 1e30)
      throw table_fault(file, row.line, "this number is too large");
    if (!samples.empty() && time <= samples.back().first) {
      throw table_fault(
          file, row.line,
          fmt::format("times must rise, but {:g} s follows {:g} s", time, samples.back().first));
    }
    samples.emplace_back(time, row.values[1]);
  }
  return samples;
}

std::vector<Vec3> parse_outline_table(std::string_view bytes, const std::string& file) {
  NumberTable table = parse_number_table(bytes, file);
  put_first(table, "x");
  const bool has_zero_z = std::ranges::all_of(
      table.rows, [](const NumberRow& row) { return row.values.size() == 3 && row.values[2] == 0; });
  std::vector<Vec3> points;
  for (const NumberRow& row : table.rows) {
    if (!has_zero_z) require_two_columns(row, file, "x and y");
    points.push_back({row.values[0], row.values[1], 0});
  }
  close_lednicer_order(points, file, table.rows[0].line);
  return points;
}

}  // namespace ostro
