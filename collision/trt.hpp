// Two relaxation times (Ginzburg, Verhaeghe and d'Humieres 2008, Commun. Comput. Phys. 3, 427). The even and
// odd parts of each pair of opposite populations relax at their own rates:
//
//   even <- (1 - omega)     (f_i + f_back) / 2 + omega     w (rho - 3/2 u.u + 9/2 (c.u)^2)
//   odd  <- (1 - omega_odd) (f_i - f_back) / 2 + omega_odd w 3 c.u
#pragma once

#include "collision/guo_force.hpp"
#include "collision/smagorinsky.hpp"

namespace ostro {

struct Trt {
  static constexpr const char* name = "trt";
  static constexpr Traits traits{
      .is_steady_state_free_of_tau = true, .has_odd_rate = true, .highest_cell_reynolds = 24};

  /// The odd rate for which (tau - 1/2)(tau_odd - 1/2) is the magic number.
  static double odd_rate(double tau, double magic) { return 1 / (0.5 + magic / (tau - 0.5)); }

  template <Lattice L, bool general, class Value>
  static OSTRO_INLINE void collide(Populations<L, Value>& f, const Site<Value>& site) {
    const Moments<Value> m = relaxation_moments<L, general>(f, site);
    const Value omega = shear_rate<L, general>(f, m, site);
    const Value omega_odd = general && site.has_equal_rates ? omega : site.omega_odd;
    const Value even_kept = Value(0.5) * (Value(1) - omega), odd_kept = Value(0.5) * (Value(1) - omega_odd);
    const Value isotropic = fused(Value(-1.5), inner<L>(m.velocity, m.velocity), m.density);

    f[0] = fused(Value(1) - omega, f[0], Value(weight<L, 0>) * omega * isotropic);
    for_each_pair<L>([&]<int i, int back>() OSTRO_LAMBDA {
      constexpr double w = weight<L, i>;
      const Value cu = project<L, i>(m.velocity);
      const Value even_target = fused(Value(4.5 * w) * omega * cu, cu, Value(w) * omega * isotropic);
      const Value even = fused(even_kept, f[i] + f[back], even_target);
      const Value odd = fused(odd_kept, f[i] - f[back], Value(3 * w) * omega_odd * cu);
      f[i] = even + odd;
      f[back] = even - odd;
    });
    if constexpr (general) add_guo_force<L>(f, m.velocity, site.force, omega, omega_odd);
  }
};

}  // namespace ostro
