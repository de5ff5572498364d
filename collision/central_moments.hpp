// Hermite moments in the frame that moves with the fluid, at the constant density 1 of He and Luo's model. In
// equilibrium all but the zeroth vanish, those of second order are the viscous stress, and a force acts on
// those of first order alone: they are -F/2 before the collision and +F/2 after it.
#pragma once

#include "collision/hermite.hpp"

namespace ostro {

/// Replaces the populations by their central moments, and gives the frame.
template <Lattice L, bool general, class Value>
OSTRO_INLINE Moments<Value> to_central_moments(Populations<L, Value>& f, const Site<Value>& site) {
  to_hermite_moments<L>(f);
  const Moments<Value> m = conserved_moments<L, general>(f, site);
  const Value against[3] = {-m.velocity[0], -m.velocity[1], -m.velocity[2]};
  f[0] = Value(1);
  boost_moments<L>(f, against);
  return m;
}

/// Takes the collided moments from the second order up, adds the force, and leaves the populations.
template <Lattice L, bool general, class Value>
OSTRO_INLINE void from_central_moments(Populations<L, Value>& k, const Moments<Value>& m,
                                       const Site<Value>& site) {
  k[0] = Value(1);
  unroll<L::dimensions>(
      [&]<int a>() OSTRO_LAMBDA { k[moment<L, a>] = general ? Value(0.5) * site.force[a] : Value(0); });
  boost_moments<L>(k, m.velocity);
  k[0] = m.density;
  from_hermite_moments<L>(k);
}

template <Lattice L, class Value>
OSTRO_INLINE Stress<L, Value> stress_among(const Populations<L, Value>& k) {
  Stress<L, Value> stress;
  for_each_axis_pair<L>([&]<int a, int b>() OSTRO_LAMBDA { stress.part[a][b] = k[moment<L, a, b>]; });
  return stress;
}

}  // namespace ostro
