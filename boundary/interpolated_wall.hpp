// A wall at the share q of a link, at rest or sliding. With x the cell and c the incoming velocity, the rules
// read four post-collision populations, in the frame of the wall:
//
//   wall |   <- outgoing   x   left ->       <- behind   x + c   ahead ->
//
//   central     outgoing + kappa (behind - left),   kappa = (1 - 2 q) / (1 + 2 q)
//               Ginzburg, Verhaeghe and d'Humieres (2008, Commun. Comput. Phys. 3, 427). With TRT its steady
//               results do not depend on tau. It damps nothing, so it needs viscosity.
//   upwind      outgoing + (1 - 2 q) (behind - outgoing)        for q < 1/2
//               outgoing + (1 - 1 / (2 q)) (left - outgoing)    otherwise
//               Bouzidi, Firdaouss and Lallemand (2001, Phys. Fluids 13, 3452). Stable at any viscosity.
//   parabolic   upwind, less its error where the velocity along the link is the parabola through the wall and
//               both cells. That error is for a magic number of 0. It is not in proportion to the viscosity,
//               so uncorrected it would outweigh the friction of a laminar flow on a coarse grid. The
//               correction follows the flow with a lag of some steps, or it would feed waves of the grid's
//               size.
//
// All are of second order. None keeps mass by itself: see wall_debt.hpp.
#pragma once

#include "boundary/link.hpp"

namespace ostro {

enum class WallRule : std::uint8_t { central, upwind, parabolic };

/// D3Q19 is unstable with that rule, and its kernels are the faster without it.
constexpr bool has_parabolic_rule(int directions) { return directions != 19; }

inline float interpolation_for(double fraction) { return float((1 - 2 * fraction) / (1 + 2 * fraction)); }

template <class Real>
OSTRO_INLINE Real fraction_for(Real kappa) {
  return Real(0.5) * (Real(1) - kappa) / (Real(1) + kappa);
}

/// The vector whose product with a boundary's velocity is what that adds to a population that bounces back.
inline Vec3 wall_momentum_factor(double w, Int3 c) { return 6 * w * to_real(c); }

template <class Real>
OSTRO_INLINE Real central_wall(Real kappa, Real outgoing, Real behind, Real left) {
  return fused(kappa, behind - left, outgoing);
}

template <class Real>
OSTRO_INLINE Real upwind_wall(Real q, Real outgoing, Real behind, Real left) {
  return q < Real(0.5) ? fused(Real(1) - Real(2) * q, behind - outgoing, outgoing)
                       : fused(Real(1) - Real(0.5) / q, left - outgoing, outgoing);
}

/// What `parabolic` adds to `upwind`. The link remembers it.
template <class Real>
OSTRO_INLINE Real wall_curvature(Real q, Real outgoing, Real behind, Real left, Real ahead,
                                 BoundaryMemory memory) {
  constexpr double rate = 1.0 / 16;
  const double now = smaller(q, Real(0.5)) * ((left - outgoing) - q / (Real(1) + q) * (ahead - behind));
  const double before = memory.recall(0, now);
  return Real(memory.after[0] = before + rate * (now - before));
}

template <Lattice L, class Reader, class Real>
OSTRO_INLINE Real interpolated_wall(const LinkContext<L, Reader>& at, WallRule rule, Real kappa,
                                    Real wall_momentum, BoundaryMemory memory) {
  if (kappa == 0) return at.outgoing + wall_momentum;  // The second cell need not exist.
  const int i = at.link.direction;
  const Int3 second = at.f.layout.neighbour(at.cell, at.c);
  const Real shift = Real(0.5) * wall_momentum;
  const Real outgoing = at.outgoing + shift, behind = at.f(opposite(i), second) + shift;
  const Real left = at.f(i, at.cell) - shift;
  if (rule == WallRule::central) return central_wall(kappa, outgoing, behind, left) + shift;
  const Real q = fraction_for(kappa);
  Real incoming = upwind_wall(q, outgoing, behind, left);
  if (has_parabolic_rule(L::directions) && rule == WallRule::parabolic)
    incoming += wall_curvature(q, outgoing, behind, left, at.f(i, second) - shift, memory);
  return incoming + shift;
}

}  // namespace ostro
