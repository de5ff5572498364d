// From SI to the lattice: the reference scales, the time step and the relaxation time of a case.
#pragma once

#include <string>

#include "core/units.hpp"
#include "setup/case.hpp"
#include "setup/scaling_magic.hpp"

namespace ostro {

/// A duct's flow may be turbulent above the first, and is above the second.
inline constexpr double laminar_reynolds = 2300, turbulent_reynolds = 4000;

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

  double known_velocity = 0;     ///< The largest speed that the case prescribes, m/s.
  double expected_pressure = 0;  ///< The range that its prescribed inflow will need, Pa.
  double passage_reynolds = 0;   ///< That of a duct's narrowest passage; else the same as `reynolds`.
  double sound_path = 0;         ///< From inlet to outlet, m.
  double viscous_rate = 0;       ///< At which friction alone would stop the flow between the ports, 1/s.
  double pulse_frequency = 0;    ///< The highest Drive::frequency of the ports, 1/s.
  double start_time = 0;         ///< The latest Drive::start_time.
  bool is_duct = false, is_driven_by_pressure = false;

  [[nodiscard]] double reference_time() const { return reference_length / reference_velocity; }
};

/// What the case leaves out of `reference` is estimated. Throws Error (bad input) for a time step that cannot
/// work.
Scaling derive_scaling(const Case& flow);

/// All but the time step.
Units units_of(const Case& flow);

struct StepLimit {
  double time_step = 0;
  std::string reason;
  bool is_by_tau = false;
};

/// The default time step, and what keeps it from being longer.
StepLimit longest_time_step(const Case& flow, const Scaling& scaling);

/// Peak speed times spacing over viscosity.
inline double peak_cell_reynolds(const Case& flow, const Scaling& scaling) {
  return scaling.peak_velocity * flow.domain.spacing / flow.viscosity;
}

/// Whether a slip face across the axis cuts the body, which then stands for itself and its mirror image.
bool is_mirrored(const Body& body, const Case& flow, int axis);

/// "set KEY to VALUE": how to make the grid at least so many times finer.
std::string grid_remedy(const Case& flow, double at_least);

/// "set KEY to VALUE": how to reach `time_step` by the key that this case sets its time step with.
std::string time_step_remedy(const Case& flow, const Scaling& scaling, double time_step);

}  // namespace ostro
