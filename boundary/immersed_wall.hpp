// A wall that moves through the grid, as a force on the fluid after its collision.
//
// Markers under the surface hold the fluid, after Uhlmann (2005, J. Comput. Phys. 209, 448). Marker k of area
// a_k reads and forces the cells through the kernel phi_k, and the weight W = sum_k a_k phi_k stands in for
// the solution of their coupled equations (Gsell and Favier 2021, J. Comput. Phys. 435, 110265):
//
//   force(x) = sum_k a_k phi_k(x) grip sum_y phi_k(y) (u_wall - u(y)) / sum_y phi_k(y) W(y)
//
// A cell's velocity is the mean of those before and after the force, so a grip of 2 lets nothing through.
// Any grip under 2 takes energy from the relative motion, however the markers crowd.
#pragma once

#include "core/portable.hpp"

namespace ostro {

inline constexpr double marker_grip = 1.9;

/// A marker reaches so many cells along each axis, from the one before its own on.
inline constexpr int marker_width = 4;

/// The cubic B-spline. `offset` runs from 0 to 1, from the centre of the marker's own cell.
template <class Real>
OSTRO_INLINE void marker_kernel(Real offset, Real (&phi)[marker_width]) {
  const Real rest = 1 - offset;
  phi[0] = Real(1.0 / 6) * rest * rest * rest;
  phi[1] = Real(2.0 / 3) - offset * offset * (1 - Real(0.5) * offset);
  phi[2] = Real(2.0 / 3) - rest * rest * (1 - Real(0.5) * rest);
  phi[3] = Real(1.0 / 6) * offset * offset * offset;
}

/// A marker's force for each unit of its area and of its summed slip. `open` is the sum of its kernel over
/// the cells that hold fluid: a marker lets go smoothly as it sinks into a resting wall.
template <class Real>
OSTRO_INLINE Real marker_strength(Real summed_weight, Real open) {
  return Real(marker_grip) / (summed_weight + Real(0.1) * (1 - open) * (1 - open) + Real(1e-5));
}

/// The share of its slip that the fluid within a body loses in a step. It rises gently with the depth in
/// cells, and with the viscosity, so that the flow at the surface depends on neither the speed nor the step.
/// A light free body needs its inner fluid to follow at once, so its core is firm from a cell deep on.
template <class Real>
OSTRO_INLINE Real core_share(Real depth, Real viscosity, bool is_firm) {
  const Real within = smaller(larger(depth, Real(0)), Real(6));
  const Real firm = is_firm ? larger(within - 1, Real(0)) : 0;
  const Real resistance = Real(0.6) * viscosity * within * within + 2 * firm * firm;
  return resistance / (1 + resistance);
}

/// The core takes no lower viscosity than this, which is about that of the eddies in a coarse turbulent flow.
inline constexpr double least_core_viscosity = 0.005;

}  // namespace ostro
