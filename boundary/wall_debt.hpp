// What keeps the mass of a flow between interpolated walls.
//
// An interpolated link lets mass through. Most of that is real flow along the wall, which passes outside the
// staircase of cells and comes back a few cells on. Given back on the spot, it would roughen the wall: at
// Re 2,000 that adds a third to the friction of an oblique channel. So each wall cell keeps what it loses as
// a debt, which diffuses along the wall, where most of it cancels, and the rest is paid back slowly:
//
//   debt <- debt + lost + sum over neighbours of (their debt - debt) / 8 - paid,    paid = debt / 128
//
// The populations and the debts together keep their mass exactly. The smoothing is linear and spans a fixed
// four cells, so it leaves the wall's order as it is, and steady results free of tau.
#pragma once

#include "boundary/link.hpp"

namespace ostro {

/// A cell with an interpolated link.
struct alignas(16) WallCell {
  /// Of the debts of the wall cells across its faces, as places in BoundaryMemory. Where there is none, and
  /// in the last entry, its own.
  std::uint32_t debts[7] = {};
  std::uint32_t other_links : 27 =
      0;  ///< A bit for each interpolated link that is not among its resting ones.
  /// At a port the flow along the wall enters or leaves, so a cell there settles at once.
  std::uint32_t is_at_port : 1 = 0;
  /// A pressure port takes the debt out. Paid into the cell, it would raise the pressure on the port's rim.
  std::uint32_t drains : 1 = 0;
};

/// The share of its debt that a cell settles in a step.
inline constexpr double debt_rate = 1.0 / 128, debt_rate_at_port = 1.0 / 4;

/// `lost` is this step's. Pays into the population at rest.
template <Lattice L, class Real>
OSTRO_INLINE void settle_wall_debt(const WallCell& wall, BoundaryMemory memory, double lost, Real& at_rest) {
  constexpr double diffusion = 1.0 / 8;
  const double debt = memory.before[wall.debts[6]];
  double differences = 0;
  unroll<2 * L::dimensions>([&]<int face>()
                                OSTRO_LAMBDA { differences += memory.before[wall.debts[face]] - debt; });
  const double due = (wall.is_at_port ? debt_rate_at_port : debt_rate) * debt;
  const Real unpaid = at_rest;
  if (!wall.drains) at_rest += Real(due);
  const double paid = wall.drains ? due : double(at_rest) - double(unpaid);
  memory.after[wall.debts[6]] = debt + lost + diffusion * differences - paid;
}

}  // namespace ostro
