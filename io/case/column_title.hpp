// The unit that a column's title or a remark names, such as "t (ms)", "Q_ml_s" or "Times are in ms".
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "io/case/unit.hpp"

namespace ostro {

struct WrittenUnit {
  Unit unit;
  std::string text;
};

bool is_same_unit(const Unit& one, const Unit& other);

/// The unit that is the whole of a cell, with or without brackets. "-" and "a.u." are pure numbers.
std::optional<WrittenUnit> unit_of_cell(std::string_view cell);

/// Whether a word of the title is "t", "time" or the like.
bool names_time(std::string_view title);

/// The unit anywhere in a title. Words such as the "in" of "Q_in" count only if they have the `expected`
/// dimension. Throws std::invalid_argument for what may be a unit and is not understood.
std::optional<WrittenUnit> unit_of_title(std::string_view title, std::optional<Dimension> expected);

/// The units that free text states. That of a measurement, as in "taken every 5 ms", is not among them.
std::vector<WrittenUnit> units_of_remark(std::string_view remark);

/// The word after "unit:" or "units ="; empty if there is none.
std::string unit_after_label(std::string_view remark);

/// The titles in a line that only spaces part: a unit belongs to the word before it.
std::vector<std::string> titles_between_spaces(std::string_view line);

}  // namespace ostro
