// Waveforms and outlines, from tables of numbers.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "core/vector.hpp"
#include "io/case/unit.hpp"

namespace ostro {

inline constexpr int table_limit_mebibytes = 16;

/// The value that a waveform multiplies. It decides what a unit of the second column means.
struct ScaledValue {
  std::string key;
  Unit unit;                   ///< In which the case writes it.
  std::optional<double> size;  ///< In SI; not set if it varies.
};

/// How a body's own keys size its outline.
struct OutlineScale {
  std::optional<double> unit;  ///< Metres.
  bool has_factor = false;
};

// Both take a file's bytes and its name, and throw Error (bad input) with the line at fault.

/// Rows of rising time in seconds, and the factor on `scaled`. A warning is added where the table has a unit
/// and `scaled` a size of its own as well.
std::vector<std::pair<double, double>> parse_waveform_table(std::string_view bytes, const std::string& file,
                                                            const ScaledValue& scaled = {},
                                                            std::vector<std::string>* warnings = nullptr);

/// Rows of x and y around an outline (Selig's order), or upper and lower side after their counts
/// (Lednicer's). The points are in the body's unit, or in metres if it has none.
std::vector<Vec3> parse_outline_table(std::string_view bytes, const std::string& file,
                                      const OutlineScale& scale = {});

}  // namespace ostro
