// One relaxation time (Bhatnagar, Gross and Krook 1954):
//
//   f_i <- (1 - omega) f_i + omega w (rho - 3/2 u.u + 9/2 (c.u)^2 + 3 c.u)
//
// That is TRT with equal rates. It runs no faster written out, so it has no kernels of its own.
#pragma once

#include "collision/trt.hpp"

namespace ostro {

struct Bgk {
  static constexpr const char* name = "bgk";
  static constexpr Traits traits{.has_equal_rates = true, .highest_cell_reynolds = 12};

  template <Lattice L, bool general, class Value>
  static OSTRO_INLINE void collide(Populations<L, Value>& f, Site<Value> site) {
    site.omega_odd = site.omega;
    site.has_equal_rates = true;
    Trt::collide<L, general>(f, site);
  }
};

}  // namespace ostro
