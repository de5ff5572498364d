// A boundary that holds the pressure. The population m that a mirror would turn into i comes back with its
// departure from the boundary's equilibrium reversed:
//
//   f_i(x) = f_eq_i(rho_b, u) + f_eq_m(rho_b, u) - f*_m(y),    y the cell that m left and u its velocity
//
// On a flat face this keeps the shear stress, so a developed channel flow leaves undisturbed. Mirrored on
// every axis it is anti-bounce-back (Ginzburg, Verhaeghe and d'Humieres 2008), which serves at any
// orientation.
#pragma once

#include "boundary/link.hpp"
#include "core/moments.hpp"

namespace ostro {

template <Lattice L, class Reader, class Real>
OSTRO_INLINE Real hold_density(const LinkContext<L, Reader>& at, Moments<Real> donor, Real density) {
  const Int3 mirrored = at.mirrored_velocity();
  const auto w = Real(weight_of<L>(at.c));
  donor.density = density;
  return equilibrium(w, at.c, donor) + equilibrium(w, mirrored, donor) -
         at.f(direction_of<L>(mirrored), at.mirrored_cell());
}

}  // namespace ostro
