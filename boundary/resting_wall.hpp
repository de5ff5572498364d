// Links that meet a body at rest are by far the commonest, and in a rock outnumber the cells. So they have no
// records of their own: a cell keeps them as bits, and resolves them all at once as it pulls.
#pragma once

#include "boundary/interpolated_wall.hpp"

namespace ostro {

/// A cell's links to one resting surface.
struct alignas(16) RestingLinks {
  std::uint32_t bounced = 0;       ///< A bit for each incoming direction.
  std::uint32_t interpolated = 0;  ///< Those of them that are not half-way. No two are opposite.
  std::uint32_t first_kappa = 0;   ///< Where their coefficients start, in order of direction.
  std::uint32_t tallied : 1 = 0;
  std::uint32_t surface : 20 = 0;
  std::uint32_t slips : 1 = 0;  ///< Whether the grid's walls reflect its other populations, as slip faces.
};

/// `f` holds what the cell pulled, with its own opposite populations in the bounced directions, and gets the
/// interpolation. `own(direction)` reads the cell's populations. Gives the momentum that the surface takes.
template <Lattice L, class Real, class Own>
OSTRO_INLINE Vec3 meet_resting_wall(Populations<L, Real>& f, const RestingLinks& links, const float* kappas,
                                    Own&& own) {
  Real kappa[L::directions / 2] = {}, left[L::directions / 2] = {};
  if (links.interpolated != 0) {
    for_each_pair<L>([&]<int i, int back>() OSTRO_LAMBDA {
      if ((links.interpolated >> i & 3U) == 0) return;
      kappa[i / 2] = kappas[links.first_kappa + count_bits(links.interpolated & ((1U << i) - 1))];
      left[i / 2] = own((links.interpolated >> i & 1U) != 0 ? i : back);
    });
  }

  Vec3 force;
  for_each_pair<L>([&]<int i, int back>() OSTRO_LAMBDA {
    const bool has_i = (links.bounced >> i & 1U) != 0, has_back = (links.bounced >> back & 1U) != 0;
    const Real outgoing = (has_i ? f[i] : Real(0)) - (has_back ? f[back] : Real(0));
    const Real corrected =
        interpolate_wall(kappa[i / 2], has_i ? f[i] : f[back], has_i ? f[back] : f[i], left[i / 2]);
    f[i] = (links.interpolated >> i & 1U) != 0 ? corrected : f[i];
    f[back] = (links.interpolated >> back & 1U) != 0 ? corrected : f[back];
    const double along = outgoing + ((has_i ? f[i] : Real(0)) - (has_back ? f[back] : Real(0)));
    unroll<L::dimensions>([&]<int axis>() OSTRO_LAMBDA {
      constexpr int c = velocity<L, i>()[axis];
      if constexpr (c != 0) force[axis] -= c * along;
    });
  });
  return force;
}

}  // namespace ostro
