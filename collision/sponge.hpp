// A sponge between walls. Raising the whole viscosity there would add to the pressure drop, so it is raised
// for the normal stresses alone: an eddy has those, and a flow along the grid has none. The shear stresses
// are scaled before the collision, so that it leaves of them what it would outside the sponge.
#pragma once

#include "collision/stress.hpp"

namespace ostro {

/// Toward tau = 1 the scaling has no bound, so such a sponge stops here.
inline constexpr double highest_tau_sparing_shear = 0.8;

template <Lattice L, class Value>
OSTRO_INLINE void spare_shear_from_sponge(Populations<L, Value>& f, const Site<Value>& site) {
  const Stress<L, Value> stress = shear_stress_of<L, true>(f, relaxation_moments<L, true>(f, site), site);
  const Value gain = (site.omega - Value(site.spared_omega)) / (Value(1) - site.omega);
  for_each_pair<L>([&]<int i, int back>() OSTRO_LAMBDA {
    for_each_axis_pair<L>([&]<int a, int b>() OSTRO_LAMBDA {
      constexpr int sign = velocity<L, i>()[a] * velocity<L, i>()[b];
      if constexpr (a != b && sign != 0) {
        const Value added = Value(9 * weight<L, i> * sign) * gain * stress.part[a][b];
        f[i] = f[i] + added;
        f[back] = f[back] + added;
      }
    });
  });
}

}  // namespace ostro
