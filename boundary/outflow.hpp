// An outlet that lets sound out. It holds the density that an outgoing plane wave would have,
//
//   rho_b = rho_set + (u_n - mean u_n) / (c_s + mean u_n),
//
// where the mean is a slow running one that each link remembers. A steady flow thus leaves at the set
// pressure. This is the relaxed characteristic condition of Poinsot and Lele (1992, J. Comput. Phys. 101,
// 104).
#pragma once

#include "boundary/link.hpp"
#include "core/moments.hpp"

namespace ostro {

/// The running mean's time, in the time that sound takes to cross the domain.
inline constexpr double outflow_memory_crossings = 4;

/// Advances `mean_speed` by one step, and gives the outgoing wave's density.
template <class Real>
OSTRO_INLINE double outgoing_wave_density(const Moments<Real>& donor, const Surface& surface,
                                          double& mean_speed) {
  const Vec3 u{donor.velocity[0], donor.velocity[1], donor.velocity[2]};
  const double wave_speed = dot(u, surface.normal) - mean_speed;
  const double density = wave_speed / (sound_speed + mean_speed);
  mean_speed += surface.relaxation * wave_speed;
  return density;
}

}  // namespace ostro
