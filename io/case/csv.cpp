#include "io/case/csv.hpp"

#include <fmt/format.h>

#include "core/spelling.hpp"
#include "io/case/text_file.hpp"

namespace ostro {
namespace {

bool parts_cells(char letter, char separator) {
  return letter == separator || (separator == ' ' && letter == '\t');
}

/// Stops at a separator or a line end outside quotes and brackets.
void take_csv_cell(std::string_view& text, const CsvDialect& dialect, CsvRow& row) {
  std::string cell;
  int depth = 0;
  char quote = 0;
  bool is_wrapped = false;
  for (; !text.empty(); text.remove_prefix(1)) {
    const char letter = text.front();
    if (quote == 0 && (letter == '\n' || (depth == 0 && parts_cells(letter, dialect.separator)))) break;
    if (letter == '"' && !dialect.keeps_quotes && (is_wrapped || trimmed(cell).empty())) {
      if (is_wrapped && quote == 0) cell += letter;  // Two quotes stand for one.
      is_wrapped = true;
      quote = quote == 0 ? letter : '\0';
      continue;
    }
    if (quote != 0) {
      if (letter == quote) quote = 0;
    } else if (dialect.holds_yaml) {
      // An apostrophe inside a word opens nothing.
      if ((letter == '"' || letter == '\'') && (cell.empty() || is_among(cell.back(), " [{,:")))
        quote = letter;
      depth += int(is_among(letter, "([{")) - int(is_among(letter, ")]}"));
    }
    cell += letter;
  }
  if ((depth != 0 || quote != 0) && row.fault.empty())
    row.fault =
        fmt::format("the {} of {} do not pair up", quote != 0 ? "quotes" : "brackets", in_quotes(cell));
  row.cells.emplace_back(trimmed(cell));
}

}  // namespace

CsvRow take_csv_row(std::string_view& text, const CsvDialect& dialect) {
  const auto skip_spaces = [&] {
    while (dialect.separator == ' ' && !text.empty() && parts_cells(text.front(), ' ')) text.remove_prefix(1);
  };
  CsvRow row;
  skip_spaces();
  while (true) {
    take_csv_cell(text, dialect, row);
    skip_spaces();
    if (text.empty() || text.front() == '\n') break;
    if (dialect.separator != ' ') text.remove_prefix(1);
  }
  if (!text.empty()) text.remove_prefix(1);
  return row;
}

std::string csv_cell(std::string_view text) {
  if (text.find_first_of(",;\t\"\r\n") == std::string_view::npos) return std::string(text);
  return '"' + replaced(text, "\"", "\"\"") + '"';
}

}  // namespace ostro
