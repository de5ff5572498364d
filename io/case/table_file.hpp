// Tables of numbers as spreadsheets, instruments and aerofoil databases write them.
#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "core/vector.hpp"

namespace ostro {

inline constexpr int table_limit_mebibytes = 16;

// Both take a file's bytes and its name, and throw Error (bad input) with the line at fault. Columns may be
// parted by commas, semicolons, tabs or spaces. Titles, a header, comments and empty rows are skipped.

/// Rows of rising time, in seconds unless the header says otherwise, and a factor.
std::vector<std::pair<double, double>> parse_waveform_table(std::string_view bytes, const std::string& file);

/// Rows of x and y around an outline (Selig's order), or upper and lower side after their counts
/// (Lednicer's).
std::vector<Vec3> parse_outline_table(std::string_view bytes, const std::string& file);

}  // namespace ostro
