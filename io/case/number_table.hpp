// Finds the rows of numbers in a file as spreadsheets, instruments and aerofoil databases write it.
#pragma once

#include <array>
#include <string>
#include <string_view>
#include <vector>

#include "core/error.hpp"

namespace ostro {

struct NumberRow {
  int line = 0;
  std::vector<double> values;  ///< Two or more.
};

struct TextLine {
  int number = 0;
  std::string text;  ///< Without the mark of a comment.
};

struct NumberTable {
  std::string file;
  char separator = ',';
  std::array<std::size_t, 2> columns{0, 1};  ///< Of the first two numbers, since columns may be empty.
  std::vector<TextLine> above;               ///< Titles, headers and comments.
  std::vector<TextLine> remarks;             ///< The text under the last row, and beside the first.
  std::vector<NumberRow> rows;               ///< Two or more.

  [[nodiscard]] Error fault(int line, const std::string& message) const {
    return {ExitCode::bad_input, message, {file, line}};
  }
};

enum class TableKind : bool { waveform, outline };

/// Throws Error (bad input) for a line that may be a damaged row. Outlines may also have the numbers in
/// brackets and the rows of dots that printed aerofoil tables have.
NumberTable parse_number_table(std::string_view bytes, const std::string& file, TableKind kind);

/// The cells of one line, without the empty ones at its end.
std::vector<std::string> cells_of_line(std::string_view line, char separator);

}  // namespace ostro
