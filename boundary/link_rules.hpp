// The one list of link rules.
#pragma once

#include "boundary/far_field.hpp"
#include "boundary/interpolated_wall.hpp"
#include "boundary/link.hpp"
#include "boundary/pressure.hpp"
#include "boundary/specular.hpp"
#include "boundary/velocity.hpp"

namespace ostro {

/// The incoming population of a link. `signals` are the step's, and `index` is the link's number.
/// `tau()` gives the relaxation time of the cell's shear stress.
template <Lattice L, class Reader, class Tau>
OSTRO_INLINE auto apply_link_rule(const LinkContext<L, Reader>& at, const Surface& surface,
                                  const LinkTerms& terms, WallRule wall_rule, const double* signals,
                                  BoundaryMemory memory, std::uint32_t index, Tau&& tau) {
  using Real = typename Reader::Real;
  const auto rule = LinkRule(at.link.rule);
  const auto value = Real(terms.amplitude * signals[terms.signal]);
  if (rule == LinkRule::specular) return specular(at);
  memory = memory.from(BoundaryMemory::values_a_link * index);
  if (rule == LinkRule::interpolated_wall)
    return interpolated_wall(at, wall_rule, Real(terms.interpolation), value, memory);
  if (rule == LinkRule::velocity) return hold_velocity(at.outgoing, value, memory);
  if (rule == LinkRule::far_field) return meet_far_field(at, surface, terms, signals, memory);
  return hold_density(at, surface, terms.donors, value, tau(), signals, memory);
}

}  // namespace ostro
