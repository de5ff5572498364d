// From SI to the lattice: the reference scales, the time step and the relaxation time of a case.
#pragma once

#include <string>

#include "core/units.hpp"
#include "solver/case.hpp"
#include "solver/scaling_magic.hpp"

namespace ostro {

struct Scaling {
  Units units;
  double reference_velocity = 0;  ///< m/s
  double reference_length = 0;    ///< m
  bool velocity_estimated = false, length_estimated = false;
  double peak_velocity = 0;  ///< The largest speed that the case prescribes or is expected to reach, m/s.
  double pressure_span = 0;  ///< The largest departure from the pressure level that the case prescribes, Pa.
  double push = 0;  ///< The acceleration, by force or pressure difference, that drives the flow; m/s^2.
  double tau = 1;
  double magic = 0;  ///< TRT's: the case's own, or the default.
  double mach = 0;   ///< Of the peak velocity.
  double reynolds = 0;

  [[nodiscard]] double reference_time() const { return reference_length / reference_velocity; }
};

/// What the case leaves out of `reference` is estimated. Throws Error (bad input) for a time step that cannot
/// work.
Scaling derive_scaling(const Case& flow);

/// "set KEY to VALUE": how to reach `time_step` by the key that this case sets its time step with.
std::string time_step_remedy(const Case& flow, const Scaling& scaling, double time_step);

}  // namespace ostro
