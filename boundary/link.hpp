// A link is a population that a cell cannot pull from its neighbour, because a boundary lies between them. A
// rule makes it instead, from the post-collision populations of the cell and of the cells that touch it.
#pragma once

#include <cstdint>

#include "core/lattice.hpp"
#include "core/layout.hpp"

namespace ostro {

enum class LinkRule : std::uint8_t {
  interpolated_wall,
  specular,
  pressure,
  outflow,
  tap,  ///< Makes no population: records the cell's moments for a probe.
};

struct alignas(8) Link {
  CellKey cell = 0;
  std::uint32_t direction : 5 = 0;  ///< Of the incoming population.
  std::uint32_t rule : 3 = 0;
  std::uint32_t mirrored_axes : 3 = 0;  ///< A bit for each axis on which the rule reflects.
  std::uint32_t tallied : 1 = 0;        ///< Whether it counts toward its surface's tally; not so in a halo.
  std::uint32_t surface : 20 = 0;
};

inline constexpr int most_surfaces = 1 << 20;

/// The numbers that a link's rule needs.
struct alignas(16) LinkTerms {
  double amplitude = 0;      ///< Times the step's signal: the wall's momentum term, or the density to hold.
  float interpolation = 0;   ///< kappa = (1 - 2 q) / (1 + 2 q) for a wall at the share q of the link.
  std::uint32_t signal = 0;  ///< For a tap, its column in the step's record.
};

/// A body (or a periodic image of one), an opening or a face, in lattice units. Cell centres lie on the
/// integers.
struct Surface {
  Vec3 pivot, velocity, spin;
  Vec3 normal;                               ///< Of an outflow: out of the fluid.
  double relaxation = 0;                     ///< Of an outflow: the rate at which it returns to its pressure.
  double force_scale = 1, torque_scale = 1;  ///< Tally counts for one unit.
  std::uint32_t tally = 0;
  bool is_port = false;
};

/// A link as a rule sees it. `f(direction, cell)` and `f.moments(cell)` read the step before.
template <Lattice L, class Reader>
struct LinkContext {
  using Real = typename Reader::Real;

  const Reader& f;
  Link link;
  Int3 cell;
  Int3 c;         ///< The incoming velocity.
  Real outgoing;  ///< The cell's population that left along -c.

  /// The incoming velocity as it was before the reflection.
  [[nodiscard]] OSTRO_INLINE Int3 mirrored_velocity() const {
    return {mirrors(0) ? -c.x : c.x, mirrors(1) ? -c.y : c.y, mirrors(2) ? -c.z : c.z};
  }
  /// The cell that it left.
  [[nodiscard]] OSTRO_INLINE Int3 mirrored_cell() const {
    return f.layout.neighbour(cell, {mirrors(0) ? 0 : -c.x, mirrors(1) ? 0 : -c.y, mirrors(2) ? 0 : -c.z});
  }
  [[nodiscard]] OSTRO_INLINE bool mirrors(int axis) const { return ((link.mirrored_axes >> axis) & 1) != 0; }
};

}  // namespace ostro
