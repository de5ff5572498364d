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
  velocity,
  pressure,
  far_field,
  probe,  ///< Makes no population: records the cell's moments for a probe.
  drain,  ///< Makes no population: counts the wall's debt that leaves by the cell's pressure port.
};

struct alignas(8) Link {
  CellKey cell = 0;
  std::uint32_t direction : 5 = 0;  ///< Of the incoming population.
  std::uint32_t rule : 3 = 0;
  std::uint32_t mirrored_axes : 3 = 0;  ///< A bit for each axis on which a slip face reflects.
  std::uint32_t tallied : 1 = 0;        ///< Whether it counts toward its surface's tally; not so in a halo.
  std::uint32_t surface : 20 = 0;
};

inline constexpr int most_surfaces = 1 << 20;

/// Up to two neighbours that tell how the flow varies across a pressure port. A value at the link's far end
/// is the cell's own, plus each neighbour's difference from it times that neighbour's weight.
struct Donors {
  static constexpr int weight_unit = 256;

  std::uint32_t first : 5, second : 5;                 ///< The directions in which they lie.
  std::int32_t first_weight : 11, second_weight : 11;  ///< In 1 / weight_unit; 0 where there is none.
};

/// The numbers that a link's rule needs.
struct alignas(16) LinkTerms {
  double amplitude = 0;  ///< Times the step's signal: the boundary's momentum term, or the density to hold.
  union {
    float interpolation = 0;  ///< kappa = (1 - 2 q) / (1 + 2 q) for a wall at the share q of the link.
    Donors donors;            ///< Of a pressure link.
  };
  std::uint32_t signal = 0;  ///< For a probe, its column in the step's record; for a drain, the debt's place.
};

/// A body (or a periodic image of one), an opening or a face, in lattice units. Cell centres lie on the
/// integers.
struct Surface {
  Vec3 pivot, velocity, spin;
  Vec3 normal;                               ///< Of a port: into the fluid.
  double force_scale = 1, torque_scale = 1;  ///< Tally counts for one unit.
  std::uint32_t tally = 0;
  bool is_port = false;
  float magic = 0;     ///< Of a pressure port: the collision's magic number.
  float friction = 0;  ///< Of a far field: the viscous stress for a unit of speed relative to the stream.

  // Of a pressure port that absorbs sound: see absorbing_outlet.hpp.
  double relaxation = 0;                 ///< The rate at which it returns to its pressure; 0 if it holds it.
  double speed_per_inflow = 0;           ///< What a unit more of inflow adds to the speed at which it leaves.
  std::uint32_t inflow_gain_signal = 0;  ///< The inflow's gain in the step.
  /// From 1, where it absorbs all, to 0. At a far field it multiplies the relaxation instead.
  std::uint32_t absorption_signal = 0;
};

/// What the boundaries remember from step to step. A step reads one array and writes another, so cells may
/// read their neighbours' values. A link's values are not a number until its first step has set them.
struct BoundaryMemory {
  static constexpr int values_a_link = 2;

  const double* before = nullptr;
  double* after = nullptr;

  [[nodiscard]] OSTRO_INLINE BoundaryMemory from(std::uint32_t first) const {
    return {before + first, after + first};
  }
  [[nodiscard]] OSTRO_INLINE double recall(int slot, double at_first) const {
    const double value = before[slot];
    return value == value ? value : at_first;
  }
};

/// A link as a rule sees it. `f(direction, cell)` and `f.read(cell, ...)` read the step before.
template <Lattice L, class Reader>
struct LinkContext {
  using Real = typename Reader::Real;

  const Reader& f;
  Link link;
  Int3 cell;
  Int3 c;         ///< The incoming velocity.
  Real outgoing;  ///< The cell's population that left along -c.
};

}  // namespace ostro
