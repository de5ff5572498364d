#include "io/case/number_table.hpp"

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <tuple>

#include "core/spelling.hpp"
#include "io/case/csv.hpp"
#include "io/case/quantity.hpp"
#include "io/case/text_file.hpp"

namespace ostro {
namespace {

constexpr std::size_t most_table_text = 100'000;

struct TableLine {
  int number = 0;
  std::string_view text;  ///< Without its comment.
  std::string_view comment;
};

std::vector<TableLine> lines_with_content(std::string_view text) {
  constexpr std::array spreadsheet_errors{"#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NUM!", "#NAME?"};
  std::vector<TableLine> lines;
  int number = 0;
  for (std::string_view line : split_text(text, '\n')) {
    ++number;
    const std::string_view bare = trimmed(line);
    if (bare.starts_with("```")) continue;
    // Aerofoil plotters append the camber line to the outline.
    if (bare.starts_with("Camber line")) break;
    const auto is_in_line = [&](std::string_view error) {
      return line.find(error) != std::string_view::npos;
    };
    std::size_t mark = std::ranges::any_of(spreadsheet_errors, is_in_line) ? line.size() : line.find('#');
    if (bare.starts_with('%') || bare.starts_with('!') || bare.starts_with("//")) mark = 0;
    const std::string_view comment = trimmed(line.substr(std::min(mark, line.size())));
    line = line.substr(0, mark);
    if (line.find_first_not_of(",;\t\" ()[]{}|") == std::string_view::npos) line = {};
    if (!line.empty() || !comment.empty()) lines.push_back({number, line, comment});
  }
  return lines;
}

/// "(0 1)" and "[[0, 1]," become their numbers, and so does a row of a Markdown table.
std::string_view without_row_brackets(std::string_view line) {
  const std::size_t first = line.find_first_not_of(" \t([{|");
  const std::size_t last = line.find_last_not_of(" \t)]}|,;");
  if (first > last || last == std::string_view::npos || trimmed(line.substr(0, first)).empty() ||
      line.find_first_of(")]}|", last) == std::string_view::npos)
    return line;
  return line.substr(first, last + 1 - first);
}

std::optional<double> read_cell(std::string_view cell) {
  if (const std::optional<double> number = parse_plain_number(cell)) return number;
  if (cell.starts_with(',') || cell.ends_with(',')) return std::nullopt;
  // Fortran writes the exponent of a double with a D.
  return parse_plain_number(replaced(replaced(replaced(cell, ",", "."), "\u2212", "-"), "D", "E"));
}

bool is_number_cell(const std::string& cell) { return read_cell(cell).has_value(); }

bool is_gap_cell(const std::string& cell) {
  return is_listed(lower_case(cell), "nan -nan inf -inf n/a na null") || cell.starts_with('#');
}

/// A line cut into its parts. It has numbers only if it is a row of two or more.
struct RowCells {
  std::vector<std::size_t> columns;  ///< Of the numbers.
  std::vector<std::string> numbers, remarks;
};

RowCells row_cells(std::string_view line, char separator, TableKind kind) {
  RowCells row;
  std::vector<std::string> cells = cells_of_line(without_row_brackets(line), separator);
  // A spreadsheet's number in brackets is negative, so they are dropped only where no spreadsheet wrote them.
  if (kind == TableKind::outline && separator == ' ') {
    for (std::string& cell : cells) cell = std::string(without_row_brackets(cell));
  }
  for (std::size_t column = 0; column < cells.size(); ++column) {
    if (cells[column].empty()) continue;
    const bool is_number = is_number_cell(cells[column]);
    if (is_number ? !row.remarks.empty() : separator == ' ') return {};
    if (is_number) row.columns.push_back(column);
    (is_number ? row.numbers : row.remarks).push_back(std::move(cells[column]));
  }
  return row.numbers.size() < 2 ? RowCells{} : row;
}

/// The one that makes numbers of the most lines. Commas come last, since they may be decimal commas.
char choose_separator(std::span<const TableLine> lines, TableKind kind) {
  constexpr std::string_view separators = ";\t |,";
  std::array<int, separators.size()> rows{};
  std::size_t text_size = 0;
  for (const TableLine& line : lines) {
    if (line.text.empty()) continue;
    for (std::size_t i = 0; i < separators.size(); ++i)
      rows.at(i) += int(!row_cells(line.text, separators[i], kind).numbers.empty());
    text_size += line.text.size();
    if (std::ranges::max(rows) == 200 || text_size > 2 * most_table_text) break;
  }
  return separators[std::ranges::max_element(rows) - rows.begin()];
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

  void check(const NumberTable& table) const {
    if (example_.empty() || (is_decimal_ && !has_point_)) return;
    throw table.fault(
        line_,
        "the comma in " + in_quotes(example_) +
            " may be a decimal comma or part thousands; write decimal points and no separators in thousands");
  }

 private:
  std::string example_;
  int line_ = 0;
  bool has_point_ = false, is_decimal_ = false;
};

enum class LinePlace : std::uint8_t { first, above, under };

/// Whether a line next to the rows may be a row with a slip in it, which must not be lost unnoticed. "NACA
/// 4412" in the first line is not, nor are "Drawn in 1998" and "Total,3" under the last row.
bool may_be_damaged_row(std::string_view line, char separator, LinePlace place, TableKind kind) {
  std::vector<std::string> cells = cells_of_line(without_row_brackets(line), separator);
  std::erase(cells, "");
  if (std::ranges::none_of(cells, is_number_cell)) return false;
  const std::string& first = cells[0];
  if (is_gap_cell(first) || (cells.size() == 2 && is_gap_cell(cells[1]))) return true;
  if (separator != ' ' && place != LinePlace::under) return true;
  const bool ends_in_row = cells.size() == 3 && is_number_cell(cells[1]) && is_number_cell(cells[2]);
  if (ends_in_row && kind == TableKind::waveform) return true;
  if (separator == ' ' && place == LinePlace::first) return false;
  if (cells.size() > 2) return is_number_cell(first) && (separator != ' ' || is_number_cell(cells[1]));
  return is_among(first.front(), "0123456789+-.(") || is_number_cell(first.substr(first.rfind(' ') + 1));
}

/// Printed aerofoil tables have dots where they give no ordinate.
bool lacks_ordinate(std::string_view line, char separator) {
  const std::vector<std::string> cells = cells_of_line(line, separator);
  return cells.size() == 2 && is_number_cell(cells[0]) && cells[1].size() >= 3 &&
         cells[1].find_first_not_of('.') == std::string::npos;
}

class TableScanner {
 public:
  TableScanner(const std::string& file, char separator, TableKind kind)
      : table_{file, separator}, kind_(kind) {}

  void scan(const TableLine& line) {
    const RowCells cells = line.text.empty() ? RowCells{} : row_cells(line.text, table_.separator, kind_);
    if (!cells.numbers.empty()) return add_row(line, cells);
    if (kind_ == TableKind::outline && lacks_ordinate(line.text, table_.separator)) return;
    if (!line.text.empty()) (table_.rows.empty() ? above_ : under_).push_back(line);
    // A per cent sign may be a column's unit, so it stays.
    const std::size_t marks = std::min(line.comment.find_first_not_of("#!/"), line.comment.size());
    keep_text(line.number, std::string(line.text) + std::string(line.comment.substr(marks)));
  }

  NumberTable finish() {
    if (table_.rows.size() < 2) {
      throw table_.fault(
          0, "this table needs at least two rows of numbers" +
                 (above_.empty() ? "" : ", and " + in_quotes(trimmed(above_.back().text)) + " is none"));
    }
    if (!above_.empty() && !counts_rows(above_.back()) &&
        may_be_damaged_row(above_.back().text, table_.separator,
                           above_.size() == 1 ? LinePlace::first : LinePlace::above, kind_))
      throw damaged_row(above_.back());
    for (const TableLine& line : under_) {
      if (may_be_damaged_row(line.text, table_.separator, LinePlace::under, kind_)) throw damaged_row(line);
    }
    marks_.check(table_);
    return std::move(table_);
  }

 private:
  [[nodiscard]] Error damaged_row(const TableLine& line) const {
    return table_.fault(line.number,
                        in_quotes(trimmed(line.text)) +
                            " is not a row of numbers like the others; mend it, or start it with #");
  }

  [[nodiscard]] bool counts_rows(const TableLine& line) const {
    const std::vector<std::string> cells = cells_of_line(line.text, table_.separator);
    return cells.size() == 1 && read_cell(cells[0]) == double(table_.rows.size());
  }

  void keep_text(int line, std::string text) {
    text_size_ += text.size() + 1;
    if (text_size_ > most_table_text)
      throw table_.fault(line, "the text around the numbers passes the limit of 100,000 characters");
    (table_.rows.empty() ? table_.above : table_.remarks).push_back({line, std::move(text)});
  }

  void add_row(const TableLine& line, const RowCells& cells) {
    if (!under_.empty()) throw damaged_row(under_.front());
    NumberRow& row = table_.rows.emplace_back(NumberRow{line.number});
    for (const std::string& cell : cells.numbers) {
      marks_.see(cell, line.number);
      row.values.push_back(read_cell(cell).value_or(0));
    }
    if (table_.rows.size() > 1) {
      // With an empty cell in one row only, the number after it would pass for its neighbour.
      if (cells.columns[0] != table_.columns[0] || cells.columns[1] != table_.columns[1])
        throw damaged_row(line);
      return;
    }
    table_.columns = {cells.columns[0], cells.columns[1]};
    for (const std::string& remark : cells.remarks) keep_text(line.number, remark);
  }

  NumberTable table_;
  TableKind kind_;
  DecimalMarks marks_;
  std::vector<TableLine> above_, under_;  ///< Those that are no comments.
  std::size_t text_size_ = 0;
};

}  // namespace

std::vector<std::string> cells_of_line(std::string_view line, char separator) {
  std::vector<std::string> cells = take_csv_row(line, {separator}).cells;
  while (!cells.empty() && cells.back().empty()) cells.pop_back();
  return cells;
}

NumberTable parse_number_table(std::string_view bytes, const std::string& file, TableKind kind) {
  // DOS ends a file with a byte of its own.
  const std::string text = replaced(text_of_bytes(bytes), "\x1a", "");
  const std::vector<TableLine> lines = lines_with_content(text);
  TableScanner scanner(file, choose_separator(lines, kind), kind);
  try {
    for (const TableLine& line : lines) scanner.scan(line);
    return scanner.finish();
  } catch (const Error&) {
    refuse_binary_text(text, {file});  // That would be the cause of whatever else is wrong.
    throw;
  }
}

}  // namespace ostro
