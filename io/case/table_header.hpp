// What the text of a table says of its two columns: which is which, and in what units.
#pragma once

#include <array>
#include <optional>

#include "io/case/column_title.hpp"
#include "io/case/number_table.hpp"

namespace ostro {

struct ColumnUnit : WrittenUnit {
  int line = 0;
};

struct TableHeader {
  bool is_swapped = false;                         ///< Whether t or x is the second column.
  std::array<std::optional<ColumnUnit>, 2> units;  ///< Of t and the value, or of x and y.
  std::vector<std::string> titles;  ///< Of all columns, in the file's order. There may be none.
};

/// `value` is the dimension that a waveform's second column should have, if any. Throws Error (bad input) for
/// a unit that is unknown, that does not fit its column, or that another line contradicts. In a wider table
/// `columns` stand in for the first two.
TableHeader read_table_header(const NumberTable& table, TableKind kind, std::optional<Dimension> value = {},
                              std::array<std::size_t, 2> columns = {0, 1});

}  // namespace ostro
