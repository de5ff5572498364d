// A body's displacement or angle over time, from a table of numbers.
#pragma once

#include <string>
#include <string_view>

#include "core/motion.hpp"
#include "io/case/unit.hpp"

namespace ostro {

/// Takes a file's bytes and its name. The table has the time, and then either a column for each of the
/// components or columns whose titles name their axes. Throws Error (bad input) with the line at fault.
Courses parse_motion_table(std::string_view bytes, const std::string& file, Dimension dimension,
                           int components);

/// What keeps a row at `time` from following one at `earlier`; empty if nothing does.
std::string fault_of_row_time(double earlier, double time);

}  // namespace ostro
