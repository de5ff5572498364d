// What one lattice unit of each quantity is worth in SI.
#pragma once

#include "core/vector.hpp"

namespace ostro {

/// The pressure of the fluid at rest. It never reaches the lattice, and is added to what is read out.
struct Hydrostatics {
  int dimensions = 2;
  double density = 1;         ///< kg/m^3
  double pressure_level = 0;  ///< The gauge pressure, in Pa, at which the lattice density is 1.
  Vec3 gravity;               ///< The acceleration that pressure alone balances, m/s^2.
  Vec3 datum;                 ///< The point at which the hydrostatic pressure is zero.

  [[nodiscard]] double hydrostatic_pressure(Vec3 position) const {
    return density * dot(gravity, position - datum);
  }
};

struct Units : Hydrostatics {
  double spacing = 1;    ///< m
  double time_step = 1;  ///< s

  [[nodiscard]] double velocity() const { return spacing / time_step; }
  [[nodiscard]] double acceleration() const { return velocity() / time_step; }
  [[nodiscard]] double viscosity() const { return velocity() * spacing; }
  [[nodiscard]] double stress() const { return density * velocity() * velocity(); }
  /// In 2D areas, and so forces and flow rates, are per metre of span.
  [[nodiscard]] double area() const { return dimensions == 2 ? spacing : spacing * spacing; }
  [[nodiscard]] double force() const { return stress() * area(); }
  [[nodiscard]] double flow_rate() const { return velocity() * area(); }

  /// p = c_s^2 rho with c_s^2 = 1/3. The lattice carries the density's deviation from 1.
  [[nodiscard]] double pressure_of(double density_deviation, Vec3 position) const {
    return pressure_level + hydrostatic_pressure(position) + density_deviation / 3 * stress();
  }
  [[nodiscard]] double density_deviation_of(double pressure, Vec3 position) const {
    return 3 * (pressure - pressure_level - hydrostatic_pressure(position)) / stress();
  }
};

}  // namespace ostro
