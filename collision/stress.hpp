// The viscous stress of a cell: the momentum flux, less that of the equilibrium, split into its mean normal
// part and the rest.
#pragma once

#include "collision/site.hpp"

namespace ostro {

/// Calls body<a, b>() for each two axes with a <= b.
template <Lattice L, class Body>
OSTRO_INLINE void for_each_axis_pair(Body&& body) {
  unroll<L::dimensions == 2 ? 3 : 6>([&]<int n>() OSTRO_LAMBDA {
    constexpr int b = n < 1 ? 0 : n < 3 ? 1 : 2;
    body.template operator()<n - b*(b + 1) / 2, b>();
  });
}

template <Lattice L, class Value>
struct Stress {
  Value part[3][3];  ///< Only [a][b] with a <= b is set.

  /// Takes the mean of the normal parts out of them, and gives it.
  OSTRO_INLINE Value split_off_mean() {
    Value trace = part[0][0] + part[1][1];
    if constexpr (L::dimensions == 3) trace = trace + part[2][2];
    const Value mean = Value(1.0 / L::dimensions) * trace;
    unroll<L::dimensions>([&]<int a>() OSTRO_LAMBDA { part[a][a] = part[a][a] - mean; });
    return mean;
  }
};

/// u_a u_b + share (u_a F_b + u_b F_a). With a share of -1/2 that is the flux of a fluid without stress
/// before its collision, and with +1/2 after it (Guo, Zheng and Shi 2002).
template <int a, int b, bool general, class Value>
OSTRO_INLINE Value advected_flux(const Value (&u)[3], const Value (&force)[3], Value share) {
  if constexpr (!general) return u[a] * u[b];
  const Value work = a == b ? u[a] * force[a] : fused(u[a], force[b], u[b] * force[a]);
  return fused(a == b ? share + share : share, work, u[a] * u[b]);
}

/// From the populations before their collision, without its mean normal part.
template <Lattice L, bool general, class Value>
OSTRO_INLINE Stress<L, Value> shear_stress_of(const Populations<L, Value>& f, const Moments<Value>& m,
                                              const Site<Value>& site) {
  Stress<L, Value> stress;
  for_each_axis_pair<L>([&]<int a, int b>() OSTRO_LAMBDA {
    stress.part[a][b] = -advected_flux<a, b, general>(m.velocity, site.force, Value(-0.5));
  });
  for_each_pair<L>([&]<int i, int back>() OSTRO_LAMBDA {
    constexpr Int3 c = velocity<L, i>();
    const Value even = f[i] + f[back];
    auto& part = stress.part;
    if constexpr (c.x != 0) part[0][0] = part[0][0] + even;
    if constexpr (c.y != 0) part[1][1] = part[1][1] + even;
    if constexpr (c.z != 0) part[2][2] = part[2][2] + even;
    if constexpr (c.x * c.y != 0) part[0][1] = c.x == c.y ? part[0][1] + even : part[0][1] - even;
    if constexpr (c.x * c.z != 0) part[0][2] = c.x == c.z ? part[0][2] + even : part[0][2] - even;
    if constexpr (c.y * c.z != 0) part[1][2] = c.y == c.z ? part[1][2] + even : part[1][2] - even;
  });
  stress.split_off_mean();
  return stress;
}

}  // namespace ostro
