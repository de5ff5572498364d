// The eddy viscosity of Smagorinsky (1963), nu_t = C^2 |S| with |S| = sqrt(2 S:S) and the cell as the
// filter's width. The strain rate is the cell's own, S = -3 P / (2 tau) for the shear stress P, so tau solves
// a quadratic (Hou, Sterling, Chen and Doolen 1996):
//
//   tau = (tau_0 + sqrt(tau_0^2 + 18 C^2 sqrt(2 P:P))) / 2
//
// Only the general kernels have it, behind a branch that every cell takes alike.
#pragma once

#include "collision/arithmetic.hpp"
#include "collision/stress.hpp"

namespace ostro {

/// The rate at which a cell's shear stress relaxes: the site's, less what the eddy viscosity takes.
template <bool general, Lattice L, class Value>
OSTRO_INLINE Value shear_rate(const Stress<L, Value>& shear, const Site<Value>& site) {
  if (!general || site.smagorinsky == 0) return site.omega;
  Value half_square = Value(0);  // P:P / 2
  for_each_axis_pair<L>([&]<int a, int b>() OSTRO_LAMBDA {
    const Value part = shear.part[a][b];
    half_square = fused(a == b ? Value(0.5) * part : part, part, half_square);
  });
  const Value scale = Value(6) * Value(site.smagorinsky) * site.omega;
  const Value root = square_root(fused(scale * scale, square_root(half_square), Value(1)));
  return (site.omega + site.omega) / (Value(1) + root);
}

/// The same for an operator that has no other use for the stress.
template <Lattice L, bool general, class Value>
OSTRO_INLINE Value shear_rate(const Populations<L, Value>& f, const Moments<Value>& m,
                              const Site<Value>& site) {
  if constexpr (general) {
    if (site.smagorinsky != 0) return shear_rate<general>(shear_stress_of<L, general>(f, m, site), site);
  }
  return site.omega;
}

}  // namespace ostro
