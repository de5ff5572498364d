// The law of the wall for a scalar: its flux over its difference between the wall and the height y. That
// velocity joins three asymptotes with the power 3, as Churchill and Usagi (1972) join them:
//
//   conduction            D / y
//   forced convection     u_tau / (2.12 ln(2 + Pr y+) + (3.85 Pr^(1/3) - 1.3)^2)
//   natural convection    c (g beta dT D^2 / nu)^(1/3)
//
// The second is Kader's (1981, Int. J. Heat Mass Transfer 24, 1541) logarithmic layer. The third is the
// turbulent Nu = c Ra^(1/3), with c = 0.10 on an upright wall, 0.15 on one that plumes leave, and 0 on one
// that they cannot.
#pragma once

#include "core/rough_math.hpp"

namespace ostro {

inline double kader_offset(double prandtl) { return std::pow(3.85 * std::cbrt(prandtl) - 1.3, 2); }

/// The sum of the cubes of the first two.
OSTRO_INLINE double forced_transfer_cubed(double friction_velocity, double height, double diffusivity,
                                          double offset) {
  const double conduction = diffusivity / height;
  const double convection =
      friction_velocity / (2.12 * rough_log(float(2 + friction_velocity / (conduction + 1e-30))) + offset);
  return conduction * conduction * conduction + convection * convection * convection;
}

/// `rising` is the cosine between the wall's normal into the fluid and the way in which its fluid is driven.
OSTRO_INLINE double plume_factor_cubed(double rising) {
  const double upright = larger(1 - rising * rising, 0.0), leaving = larger(rising, 0.0);
  return 0.001 * upright + 0.003375 * leaving * leaving;
}

/// Solves h^4 = cubed h + fourth, to about 0.1 %. A given difference adds its plumes to the first, and a
/// given flux to the second.
OSTRO_INLINE double transfer_velocity(double cubed, double fourth) {
  double velocity = 1e-4;
  for (int round = 0; round < 6; ++round) velocity = ::sqrt(::sqrt(cubed * velocity + fourth));
  return velocity;
}

}  // namespace ostro
