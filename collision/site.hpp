// What a collision operator is given besides the populations.
#pragma once

#include "core/moments.hpp"

namespace ostro {

template <class Value>
struct Site {
  Value omega;      ///< The shear relaxation rate, 1 / tau.
  Value omega_odd;  ///< That of the odd moments, where an operator has one.
  Value force[3];   ///< Read only by forced collisions.
};

/// The moments that a cell relaxes toward. Half the force counts in the velocity (Guo, Zheng and Shi 2002).
template <Lattice L, bool forced, class Value>
OSTRO_INLINE Moments<Value> relaxation_moments(const Populations<L, Value>& f, const Site<Value>& site) {
  Moments<Value> m = moments_of<L>(f);
  if constexpr (forced) {
    unroll<L::dimensions>([&]<int axis>() OSTRO_LAMBDA {
      m.velocity[axis] = fused(Value(0.5), site.force[axis], m.velocity[axis]);
    });
  }
  return m;
}

}  // namespace ostro
