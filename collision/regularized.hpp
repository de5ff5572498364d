// Recursive regularisation (Malaspinas 2015, arXiv:1505.06900; Coreixas et al. 2017, Phys. Rev. E 96,
// 033306). The populations are rebuilt from the density, the velocity u and the relaxed shear stress P alone,
// with every higher Hermite moment that the lattice has given by the recursion
//
//   h_xxy = u_x u_x u_y + 2 u_x P_xy + u_y P_xx,   and so on.
//
// That is the same as having no central moment above the second. On D3Q19 the transform itself pairs the
// moments of third order. The stress's mean normal part is dropped, which damps sound and keeps the operator
// stable.
#pragma once

#include "collision/central_moments.hpp"
#include "collision/smagorinsky.hpp"

namespace ostro {

struct Regularized {
  static constexpr const char* name = "regularized";
  static constexpr Traits traits{};

  template <Lattice L, bool general, class Value>
  static OSTRO_INLINE void collide(Populations<L, Value>& f, const Site<Value>& site) {
    const Moments<Value> m = to_central_moments<L, general>(f, site);
    Stress<L, Value> stress = stress_among<L>(f);
    stress.split_off_mean();
    const Value kept = Value(1) - shear_rate<general>(stress, site);

    for_each_direction<L>([&]<int i>() OSTRO_LAMBDA { f[i] = Value(0); });
    for_each_axis_pair<L>([&]<int a, int b>()
                              OSTRO_LAMBDA { f[moment<L, a, b>] = kept * stress.part[a][b]; });
    from_central_moments<L, general>(f, m, site);
  }
};

}  // namespace ostro
