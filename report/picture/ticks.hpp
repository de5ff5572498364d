// Round numbers along an axis.
#pragma once

#include <string>
#include <vector>

namespace ostro::picture {

/// Returns the least of 1, 2 or 5 times a power of ten that is at least `step`.
double round_step(double step);

struct Tick {
  double value = 0;
  std::string label;
};

/// Returns as many ticks as fit along `length`, where a label takes `room` and `room_per_letter` for each of
/// its letters.
std::vector<Tick> ticks_between(double low, double high, double length, double room, double room_per_letter);

/// Formats a number with at most `digits` significant digits, a true minus sign, and a short exponent.
std::string number_text(double value, int digits = 6);

}  // namespace ostro::picture
