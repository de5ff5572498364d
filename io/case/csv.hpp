// Rows of cells in text, as RFC 4180 has them. Every table that Ostro reads or writes goes through here.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace ostro {

struct CsvDialect {
  char separator = ',';  ///< A space stands for any run of spaces and tabs.
  /// Whether a cell may be a YAML value, in whose brackets and quotes a separator parts nothing.
  bool holds_yaml = false;
  bool keeps_quotes =
      false;  ///< Whether double quotes round a cell belong to it, as in a list of YAML values.
};

struct CsvRow {
  std::vector<std::string> cells;  ///< Without the spaces round them. There is at least one.
  std::string fault;               ///< Says which quotes or brackets do not pair up; empty if all do.
};

/// Takes one row and its line end off the front of `text`. A quoted cell may hold line ends.
CsvRow take_csv_row(std::string_view& text, const CsvDialect& dialect = {});

/// The text as one cell: in quotes if it holds a quote, a line end or anything that may part cells.
std::string csv_cell(std::string_view text);

}  // namespace ostro
