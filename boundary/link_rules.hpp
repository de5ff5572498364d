// The one list of link rules.
#pragma once

#include "boundary/interpolated_wall.hpp"
#include "boundary/link.hpp"
#include "boundary/outflow.hpp"
#include "boundary/pressure.hpp"
#include "boundary/specular.hpp"

namespace ostro {

/// The incoming population of a link. `value` is its amplitude times its signal; `memory` is the
/// link's own, and may be null unless it is an outflow.
template <Lattice L, class Reader>
OSTRO_INLINE auto apply_link_rule(const LinkContext<L, Reader>& at, const Surface& surface, float kappa,
                                  double value, double* memory) {
  using Real = typename Reader::Real;
  const auto rule = LinkRule(at.link.rule);
  if (rule == LinkRule::interpolated_wall) return interpolated_wall(at, Real(kappa), Real(value));
  if (rule == LinkRule::specular) return specular(at);

  const Moments<Real> donor = at.f.moments(at.mirrored_cell());
  if (rule == LinkRule::outflow) value += outgoing_wave_density(donor, surface, *memory);
  return hold_density(at, donor, Real(value));
}

}  // namespace ostro
