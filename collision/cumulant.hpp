// The cumulant collision (Geier, Schoenherr, Pasquali and Krafczyk 2015, Comput. Math. Appl. 70, 507), at the
// constant density of He and Luo's model, so that it needs no division. Up to the third order a cumulant is a
// central Hermite moment k.
//
//   shear stress         relaxes at omega, corrected for the cubic moments that the lattice lacks
//   mean normal stress   at rate 1, with the same correction
//   third order          at omega_odd while it is small, and at up to 1 where it grows: a limiter after
//   Geier,
//                        Pasquali and Schoenherr (2017, J. Comput. Phys. 348, 862)
//   higher cumulants     at rate 1: they vanish, which leaves their moments as products of the lower ones
#pragma once

#include "collision/central_moments.hpp"
#include "collision/smagorinsky.hpp"

namespace ostro {

struct Cumulant {
  static constexpr const char* name = "cumulant";
  static constexpr Traits traits{.needs_full_lattice = true, .has_odd_rate = true};
  /// A third cumulant of this size or more is dropped whole.
  static constexpr double limit = 0.01;

  template <Lattice L, bool general, class Value>
  static OSTRO_INLINE void collide(Populations<L, Value>& f, const Site<Value>& site) {
    const Moments<Value> m = to_central_moments<L, general>(f, site);
    relax_stress<L, general>(f, m.velocity, site);
    const Value odd_kept = Value(1) - site.omega_odd, slope = Value(1 / limit) * odd_kept;
    for_each_direction<L>([&]<int i>() OSTRO_LAMBDA {
      if constexpr (moment_order<L, i> == 3) {
        f[i] = f[i] * fused(-slope, smaller(magnitude(f[i]), Value(limit)), odd_kept);
      }
    });
    drop_higher_cumulants<L>(f);
    from_central_moments<L, general>(f, m, site);
  }

 private:
  /// The lattice has c^3 = c, which leaves 3 u_a^2 du_a/dx_a too much in each normal stress. The stress
  /// itself gives that derivative, as -3/2 (omega shear_aa + mean).
  template <Lattice L, bool general, class Value>
  static OSTRO_INLINE void relax_stress(Populations<L, Value>& k, const Value (&u)[3],
                                        const Site<Value>& site) {
    Stress<L, Value> stress = stress_among<L>(k), excess;
    const Value mean = stress.split_off_mean(), omega = shear_rate<general>(stress, site);
    unroll<L::dimensions>([&]<int a>() OSTRO_LAMBDA {
      excess.part[a][a] = u[a] * u[a] * fused(omega, stress.part[a][a], mean);
    });
    const Value bulk = Value(2.25) * excess.split_off_mean();
    const Value kept = Value(1) - omega, share = fused(Value(-2.25), omega, Value(4.5));
    for_each_axis_pair<L>([&]<int a, int b>() OSTRO_LAMBDA {
      if constexpr (a == b) {
        k[moment<L, a, a>] = fused(kept, stress.part[a][a], fused(share, excess.part[a][a], bulk));
      } else {
        k[moment<L, a, b>] = kept * stress.part[a][b];
      }
    });
  }

  /// Each moment becomes the sum over the ways to split its indices into twos and threes.
  template <Lattice L, class Value>
  static OSTRO_INLINE void drop_higher_cumulants(Populations<L, Value>& k) {
    const Value two(2);
    if constexpr (L::dimensions == 2) {
      const Value xy = k[moment<L, 0, 1>];
      k[moment<L, 0, 0, 1, 1>] = fused(two * xy, xy, k[moment<L, 0, 0>] * k[moment<L, 1, 1>]);
    } else {
      const Value xyz = k[moment<L, 0, 1, 2>], four_xyz = Value(4) * xyz;
      Value halved_terms = Value(4) * k[moment<L, 0, 1>] * k[moment<L, 0, 2>] * k[moment<L, 1, 2>];
      unroll<3>([&]<int a>() OSTRO_LAMBDA {
        constexpr int b = (a + 1) % 3, c = (a + 2) % 3;
        const Value aa = k[moment<L, a, a>], bb = k[moment<L, b, b>], cc = k[moment<L, c, c>];
        const Value ab = k[moment<L, a, b>], ac = k[moment<L, a, c>], bc = k[moment<L, b, c>];
        const Value abb = k[moment<L, a, b, b>], acc = k[moment<L, a, c, c>];
        const Value crossed = fused(ab, k[moment<L, b, c, c>], ac * k[moment<L, b, b, c>]);
        k[moment<L, a, a, b, c>] = fused(two * ab, ac, aa * bc);
        k[moment<L, b, b, c, c>] = fused(two * bc, bc, bb * cc);
        k[moment<L, a, b, b, c, c>] = fused(two, crossed, fused(four_xyz, bc, fused(bb, acc, cc * abb)));
        halved_terms = fused(abb, acc, fused(aa * bc, bc, halved_terms));
      });
      const Value normal = k[moment<L, 0, 0>] * k[moment<L, 1, 1>] * k[moment<L, 2, 2>];
      k[moment<L, 0, 0, 1, 1, 2, 2>] = fused(two, halved_terms, fused(four_xyz, xyz, normal));
    }
  }
};

}  // namespace ostro
