// A wall anywhere along the link, at rest or sliding, and a velocity inlet: the central linear interpolation
// of Ginzburg, Verhaeghe and d'Humieres (2008, Commun. Comput. Phys. 3, 427):
//
//   f_i(x) = f*_back(x) + kappa (f*_back(x + c_i) - f*_i(x)) + (1 + kappa) 6 w c_i.u_wall
//
// It is of second order, and with TRT its steady results do not depend on tau. Half-way, kappa is 0.
#pragma once

#include "boundary/link.hpp"

namespace ostro {

inline float interpolation_for(double fraction) { return float((1 - 2 * fraction) / (1 + 2 * fraction)); }
OSTRO_INLINE double fraction_for(double kappa) { return 0.5 * (1 - kappa) / (1 + kappa); }

/// The vector whose product with the wall's velocity is the last term above.
inline Vec3 wall_momentum_factor(double w, Int3 c, float kappa) {
  return (1 + double{kappa}) * 6 * w * to_real(c);
}

/// `behind` is f*_back(x + c_i), and `left` is f*_i(x).
template <class Real>
OSTRO_INLINE Real interpolate_wall(Real kappa, Real bounced, Real behind, Real left) {
  return fused(kappa, behind - left, bounced);
}

template <Lattice L, class Reader, class Real>
OSTRO_INLINE Real interpolated_wall(const LinkContext<L, Reader>& at, Real kappa, Real wall_momentum) {
  const Real bounced = at.outgoing + wall_momentum;
  if (kappa == 0) return bounced;  // The second cell need not exist.
  const int i = at.link.direction;
  return interpolate_wall(kappa, bounced, at.f(opposite(i), at.f.layout.neighbour(at.cell, at.c)),
                          at.f(i, at.cell));
}

}  // namespace ostro
