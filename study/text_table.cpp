#include "study/text_table.hpp"

#include <algorithm>
#include <cmath>

#include "io/case/csv.hpp"
#include "io/case/text_file.hpp"
#include "io/support/text.hpp"

namespace ostro {
namespace {

std::size_t letters_in(const std::string& text) {
  return std::ranges::count_if(text, [](char byte) { return (byte & 0xc0) != 0x80; });
}

std::string on_one_line(std::string text) {
  std::ranges::replace_if(
      text, [](char byte) { return byte >= 0 && byte < ' '; }, ' ');
  return text;
}

bool is_signed_number(std::string_view text) {
  if (text.starts_with('+')) text.remove_prefix(1);
  return std::isfinite(parse_number(text));
}

std::string safe_csv_cell(std::string text) {
  if (text.find_first_of("=+-@\t\r") == 0 && !is_signed_number(text)) text.insert(0, "'");
  return csv_cell(text);
}

}  // namespace

std::string aligned_table(const TextRows& rows) {
  std::vector<std::size_t> widths;
  for (const auto& row : rows) {
    widths.resize(std::max(widths.size(), row.size()));
    for (std::size_t column = 0; column < row.size(); ++column)
      widths[column] = std::max(widths[column], letters_in(row[column]));
  }
  std::string text;
  for (const auto& row : rows) {
    std::string line;
    for (std::size_t column = 0; column < row.size(); ++column)
      line += on_one_line(row[column]) + std::string(widths[column] - letters_in(row[column]) + 2, ' ');
    text += line.substr(0, line.find_last_not_of(' ') + 1) + "\n";
  }
  return text;
}

std::string markdown_table(const TextRows& rows) {
  std::string text;
  for (const auto& row : rows) {
    for (const std::string& cell : row)
      text +=
          "| " + replaced(replaced(on_one_line(cell), "|", "\\|"), "<", "&lt;") + (cell.empty() ? "" : " ");
    text += "|\n";
    if (&row != &rows.front()) continue;
    for (std::size_t column = 0; column < row.size(); ++column) text += "|---";
    text += "|\n";
  }
  return text;
}

std::string csv_table(const TextRows& rows) {
  std::string text;
  for (const auto& row : rows) {
    for (const std::string& cell : row) text += safe_csv_cell(cell) + (&cell == &row.back() ? '\n' : ',');
  }
  return text;
}

}  // namespace ostro
