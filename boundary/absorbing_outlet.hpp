// A pressure port that lets sound out. It holds the density that an outgoing plane wave would have,
//
//   rho_b = rho_set + (u_n - mean u_n) / (c_s + mean u_n),
//
// where the mean is a slow running one that each link remembers. A steady flow thus leaves at the set
// pressure. This is the relaxed characteristic condition of Poinsot and Lele (1992, J. Comput. Phys. 101,
// 104). The mean also moves with the prescribed inflow, so a ramp or a pulse is not taken for sound.
#pragma once

#include "boundary/link.hpp"

namespace ostro {

/// The running mean's time, in the time that sound takes from inlet to outlet. It damps a duct fastest.
inline constexpr double outlet_memory_crossings = 4;

/// `speed` is out of the fluid. Advances the mean by one step, and gives what the wave adds to the density.
template <class Real>
OSTRO_INLINE Real outgoing_wave_density(Real speed, const Surface& surface, const double* signals,
                                        BoundaryMemory memory) {
  const double mean =
      memory.recall(1, speed) + surface.speed_per_inflow * signals[surface.inflow_gain_signal];
  const double wave_speed = speed - mean;
  memory.after[1] = mean + surface.relaxation * wave_speed;
  return Real(signals[surface.absorption_signal] * wave_speed) / Real(sound_speed + mean);
}

}  // namespace ostro
