// How a case says that a body moves, in SI units. In 2D masses, springs and dampers are per metre of span.
#pragma once

#include <array>
#include <optional>
#include <utility>
#include <vector>

#include "core/expression.hpp"

namespace ostro {

/// One coordinate as a function of time: a formula, or else a table.
struct Course {
  Expression formula;
  std::vector<std::pair<double, double>> table;  ///< (t, value) with rising t.
  bool repeat = false;  ///< Whether the table starts again at its end, or holds its last value.

  [[nodiscard]] bool is_zero() const { return table.empty() && formula.is_zero(); }
  [[nodiscard]] bool is_constant() const { return table.empty() && formula.is_constant(); }
};

using Courses = std::array<Course, 3>;

/// A body that the flow, gravity, springs and dampers move. Along or about an axis that is not free it stays
/// as it is.
struct FreeMotion {
  Bool3 translates, rotates;  ///< By the domain's axis.
  /// One of these two is set. The mass is spread evenly over the shape.
  std::optional<double> density, mass;
  /// The principal moments about the centre of mass, along the axes. By default they follow from the shape.
  std::optional<Vec3> inertia;
  std::optional<Vec3> center_of_mass;  ///< By default the shape's centroid.
  /// These act at the pivot, toward the place and the angle at which the shape is given.
  Vec3 stiffness, damping, angular_stiffness, angular_damping;
  Vec3 initial_velocity, initial_spin;
  /// The case's forcing.gravity, with or without heat. It acts on the body's mass less that of the fluid
  /// which it displaces, and adds no hydrostatic pressure.
  Vec3 gravity;
  double friction = 0.3;  ///< Coulomb's coefficient. Between two free bodies the lower one holds.
};

struct Motion {
  /// The pivot lies so far from Body::center, and then moves on at `velocity`.
  Courses displacement;
  Vec3 velocity;
  /// The body is turned about this vector by its length, and then turns on at `spin`.
  Courses angle;
  Vec3 spin;
  double ramp = 0;                 ///< Seconds of smooth start.
  std::optional<FreeMotion> free;  ///< If this is set, nothing else is.
  Location where;
  /// A displacement or an angle that is set between steps is approached no faster than this, in m/s and
  /// rad/s.
  double approach_speed = HUGE_VAL, approach_spin = HUGE_VAL;
};

}  // namespace ostro
