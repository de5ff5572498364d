// Density and velocity of a cell, and its equilibrium.
//
// The model is the incompressible one of He and Luo (1997, J. Stat. Phys. 88, 927): velocity is momentum over
// the constant density 1, and the density's deviation stands for pressure alone. Steady flows then carry no
// error from density differences, and a collision needs no division.
#pragma once

#include "core/lattice.hpp"

namespace ostro {

template <class Value>
struct Moments {
  Value density;  ///< Its deviation from 1.
  Value velocity[3];
};

/// c . v for a direction known at compile time, with no multiplication.
template <Lattice L, int direction, class Value>
OSTRO_INLINE Value project(const Value (&v)[3]) {
  constexpr Int3 c = velocity<L, direction>();
  constexpr int first = c.x != 0 ? 0 : c.y != 0 ? 1 : 2;
  if constexpr (direction == 0) return Value(0);
  Value sum = c[first] > 0 ? v[first] : -v[first];
  if constexpr (first < 1 && c.y != 0) sum = c.y > 0 ? sum + v[1] : sum - v[1];
  if constexpr (first < 2 && c.z != 0) sum = c.z > 0 ? sum + v[2] : sum - v[2];
  return sum;
}

template <Lattice L, class Value>
OSTRO_INLINE Value inner(const Value (&a)[3], const Value (&b)[3]) {
  const Value sum = fused(a[1], b[1], a[0] * b[0]);
  if constexpr (L::dimensions == 3) return fused(a[2], b[2], sum);
  return sum;
}

template <Lattice L, class Value>
OSTRO_INLINE Moments<Value> moments_of(const Populations<L, Value>& f) {
  Moments<Value> m{f[0], {Value(0), Value(0), Value(0)}};
  for_each_pair<L>([&]<int i, int back>() OSTRO_LAMBDA {
    m.density = m.density + (f[i] + f[back]);
    const Value flux = f[i] - f[back];
    unroll<L::dimensions>([&]<int axis>() OSTRO_LAMBDA {
      constexpr int c = velocity<L, i>()[axis];
      // The pairs along the axes come first, so each starts its own sum.
      if constexpr (i == 2 * axis + 1) {
        m.velocity[axis] = flux;
      } else if constexpr (c != 0) {
        m.velocity[axis] = c > 0 ? m.velocity[axis] + flux : m.velocity[axis] - flux;
      }
    });
  });
  return m;
}

/// f_eq - w = w (rho + 3 c.u + 9/2 (c.u)^2 - 3/2 u.u)
template <class Real>
OSTRO_INLINE Real equilibrium(Real w, Int3 c, const Moments<Real>& m) {
  const Real(&u)[3] = m.velocity;
  const Real cu = Real(c.x) * u[0] + Real(c.y) * u[1] + Real(c.z) * u[2];
  const Real uu = u[0] * u[0] + u[1] * u[1] + u[2] * u[2];
  return w * (m.density + Real(3) * cu + Real(4.5) * cu * cu - Real(1.5) * uu);
}

}  // namespace ostro
