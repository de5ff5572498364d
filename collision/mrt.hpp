// Multiple relaxation times (d'Humieres 1992; Lallemand and Luo 2000, Phys. Rev. E 61, 6546), on the Hermite
// moments, which are orthogonal under the weights. Each relaxes at its own rate s toward He and Luo's
// equilibrium, which has h_ab = u_a u_b and nothing higher, and takes Guo's source S with its own factor:
//
//   h <- h - s (h - h_eq) + (1 - s / 2) S,      S_a = F_a,  S_ab = u_a F_b + u_b F_a
//
//   shear stress: omega     mean normal stress: bulk_rate     odd orders: omega_odd     even orders:
//   ghost_rate
#pragma once

#include "collision/hermite.hpp"
#include "collision/smagorinsky.hpp"

namespace ostro {

struct Mrt {
  static constexpr const char* name = "mrt";
  static constexpr Traits traits{.has_odd_rate = true, .highest_cell_reynolds = 100};
  static constexpr double bulk_rate = 1.19, ghost_rate = 1.4;

  template <Lattice L, bool general, class Value>
  static OSTRO_INLINE void collide(Populations<L, Value>& f, const Site<Value>& site) {
    to_hermite_moments<L>(f);
    const Moments<Value> m = conserved_moments<L, general>(f, site);
    Stress<L, Value> stress;
    for_each_axis_pair<L>([&]<int a, int b>() OSTRO_LAMBDA {
      stress.part[a][b] =
          f[moment<L, a, b>] - advected_flux<a, b, general>(m.velocity, site.force, Value(-0.5));
    });
    const Value bulk = Value(1 - bulk_rate) * stress.split_off_mean();
    const Value kept = Value(1) - shear_rate<general>(stress, site), odd_kept = Value(1) - site.omega_odd;

    if constexpr (general) {
      unroll<L::dimensions>([&]<int a>() OSTRO_LAMBDA { f[moment<L, a>] = f[moment<L, a>] + site.force[a]; });
    }
    for_each_axis_pair<L>([&]<int a, int b>() OSTRO_LAMBDA {
      const Value advected = advected_flux<a, b, general>(m.velocity, site.force, Value(0.5));
      f[moment<L, a, b>] = fused(kept, stress.part[a][b], a == b ? advected + bulk : advected);
    });
    for_each_direction<L>([&]<int i>() OSTRO_LAMBDA {
      constexpr int order = moment_order<L, i>;
      if constexpr (order > 2) f[i] = (order % 2 == 1 ? odd_kept : Value(1 - ghost_rate)) * f[i];
    });
    from_hermite_moments<L>(f);
  }
};

}  // namespace ostro
