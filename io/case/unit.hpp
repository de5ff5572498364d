// Units of measurement, such as mm, km/h and L/min.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace ostro {

/// Exponents of the base quantities. Angle is one, so that Hz cannot pass for rad/s.
struct Dimension {
  int length = 0, time = 0, mass = 0, angle = 0, temperature = 0;

  friend bool operator==(const Dimension&, const Dimension&) = default;
};

inline constexpr Dimension dynamic_viscosity{-1, -1, 1};

struct Unit {
  long double si_factor = 1;
  Dimension dimension;
  long double si_offset = 0;  ///< Of a temperature scale's zero.

  /// The value in SI. 41 cm is exactly the number that 0.41 is.
  [[nodiscard]] double to_si(double value) const;
};

/// Reads products, quotients and powers of units, or a scale of temperature. Throws std::invalid_argument
/// with what is wrong.
Unit parse_unit(std::string_view text);
/// The same, but for temperatures and the units of heat, and gives nothing for what is no unit.
std::optional<Unit> find_unit(std::string_view text);

/// "a length (m, mm, ...)"
std::string describe_dimension(Dimension dimension);

/// The nearest number of 12 digits, if only rounding errors lie between the two; else the value itself.
double without_rounding_error(double value);

}  // namespace ostro
