// The value of one coordinate of a motion, and its rate of change.
#pragma once

#include <optional>

#include "core/motion.hpp"

namespace ostro {

struct CoursePoint {
  double value = 0, rate = 0;
};

/// A formula is never evaluated before the time 0. A table is joined by cubics that neither overshoot nor
/// have kinks, so it starts and ends at rest unless it repeats.
CoursePoint point_on(const Course& course, double time);
double value_on(const Course& course, double time);

/// A time between the two at which a formula jumps, if the search finds one. Throws Error (bad input) where
/// the formula has no value.
std::optional<double> first_jump(const Course& course, double from, double until);

}  // namespace ostro
