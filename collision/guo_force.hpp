// The source term of Guo, Zheng and Shi (2002, Phys. Rev. E 65, 046308, eq. 20), in even and odd parts:
//
//   S_i = (1 - omega_even / 2) w (9 (c.u)(c.F) - 3 u.F)  +  (1 - omega_odd / 2) w 3 c.F
#pragma once

#include "collision/site.hpp"

namespace ostro {

template <Lattice L, class Value>
OSTRO_INLINE void add_guo_force(Populations<L, Value>& f, const Value (&u)[3], const Value (&force)[3],
                                Value omega_even, Value omega_odd) {
  const Value even_share = fused(Value(-0.5), omega_even, Value(1));
  const Value odd_share = fused(Value(-0.5), omega_odd, Value(1));
  const Value isotropic = Value(-3) * even_share * inner<L>(u, force);
  f[0] = fused(Value(weight<L, 0>), isotropic, f[0]);
  for_each_pair<L>([&]<int i, int back>() OSTRO_LAMBDA {
    constexpr double w = weight<L, i>;
    const Value cf = project<L, i>(force);
    const Value even = fused(Value(9 * w) * even_share * cf, project<L, i>(u), Value(w) * isotropic);
    const Value odd_rate = Value(3 * w) * odd_share;
    f[i] = f[i] + fused(odd_rate, cf, even);
    f[back] = f[back] + fused(-odd_rate, cf, even);
  });
}

}  // namespace ostro
