// Links that meet a body at rest are by far the commonest, and in a rock outnumber the cells. So they have no
// records of their own: a cell keeps them as bits, and resolves them all at once as it pulls.
#pragma once

#include "boundary/interpolated_wall.hpp"

namespace ostro {

/// A cell's links to one resting surface.
struct alignas(16) RestingLinks {
  static constexpr std::uint32_t no_wall_cell = ~0U;

  std::uint64_t bounced : 27 = 0;  ///< A bit for each incoming direction.
  std::uint64_t tallied : 1 = 0;
  std::uint64_t slips : 1 = 0;  ///< Whether the grid's walls reflect its other populations, as slip faces.
  /// A bit for each pair of opposite directions of which one is bounced, and not half-way.
  std::uint64_t interpolated : 13 = 0;
  std::uint64_t surface : 20 = 0;
  std::uint32_t first_kappa = 0;           ///< Where the pairs' coefficients start.
  std::uint32_t wall_cell = no_wall_cell;  ///< Its number among the cells that keep a debt of mass.

  [[nodiscard]] OSTRO_INLINE bool has_wall() const { return bounced != 0 || wall_cell != no_wall_cell; }
  static OSTRO_INLINE constexpr int pair_of(int direction) { return (direction - 1) / 2; }
};

template <class Real>
struct WallExchange {
  Vec3 force;     ///< The momentum that the surface takes.
  Real lost = 0;  ///< The mass that leaves through the links, less what comes back.
};

/// `f` holds what the cell pulled and what its other links gave, with its own opposite populations in the
/// bounced directions, and gets the interpolation. `own(direction)` reads the cell's populations, and
/// `curvature(direction, q, outgoing, behind, left)` gives the parabolic rule's term.
template <Lattice L, class Real, class Own, class Curvature>
OSTRO_INLINE WallExchange<Real> meet_resting_wall(Populations<L, Real>& f, const RestingLinks& links,
                                                  WallRule rule, const float* kappas, Own&& own,
                                                  Curvature&& curvature) {
  const auto bounced = std::uint32_t(links.bounced), interpolated = std::uint32_t(links.interpolated);
  Real kappa[L::directions / 2] = {}, left[L::directions / 2] = {};
  if (interpolated != 0) {
    for_each_pair<L>([&]<int i, int back>() OSTRO_LAMBDA {
      if ((interpolated >> i / 2 & 1U) == 0) return;
      kappa[i / 2] = kappas[links.first_kappa + count_bits(interpolated & ((1U << i / 2) - 1))];
      left[i / 2] = own((bounced >> i & 1U) != 0 ? i : back);
    });
  }

  WallExchange<Real> exchange;
  for_each_pair<L>([&]<int i, int back>() OSTRO_LAMBDA {
    const bool has_i = (bounced >> i & 1U) != 0, has_back = (bounced >> back & 1U) != 0;
    const Real leaving = (has_i ? f[i] : Real(0)) - (has_back ? f[back] : Real(0));
    const Real outgoing = has_i ? f[i] : f[back], behind = has_i ? f[back] : f[i];
    const bool is_interpolated = (interpolated >> i / 2 & 1U) != 0;
    Real incoming = central_wall(kappa[i / 2], outgoing, behind, left[i / 2]);
    if (rule != WallRule::central && is_interpolated) {
      const Real q = fraction_for(kappa[i / 2]);
      incoming = upwind_wall(q, outgoing, behind, left[i / 2]);
      if (has_parabolic_rule(L::directions) && rule == WallRule::parabolic)
        incoming += curvature(has_i ? i : back, q, outgoing, behind, left[i / 2]);
    }
    exchange.lost += is_interpolated ? outgoing - incoming : Real(0);
    f[i] = is_interpolated && has_i ? incoming : f[i];
    f[back] = is_interpolated && has_back ? incoming : f[back];
    const double along = leaving + ((has_i ? f[i] : Real(0)) - (has_back ? f[back] : Real(0)));
    unroll<L::dimensions>([&]<int axis>() OSTRO_LAMBDA {
      constexpr int c = velocity<L, i>()[axis];
      if constexpr (c != 0) exchange.force[axis] -= c * along;
    });
  });
  return exchange;
}

}  // namespace ostro
