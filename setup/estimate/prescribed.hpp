// What sets a flow in motion, found by sampling the case's expressions coarsely. The length of the run plays
// no part, so a run can be extended without changing its time step.
#pragma once

#include <functional>

#include "core/units.hpp"
#include "setup/case.hpp"

namespace ostro {

/// Speeds that inlets, walls, surfaces and the initial field prescribe, m/s.
struct PrescribedSpeeds {
  double typical = 0;  ///< The fastest inlet's mean; without an inlet, the peak.
  double peak = 0;
};

/// A body force or a pressure difference that pushes fluid through the domain.
struct Push {
  double acceleration = 0;  ///< m/s^2, at its strongest.
  double impulse = 0;  ///< The most speed that it can give before it reverses; infinite if it never does.
  int axis = 0;        ///< The axis along which it mostly acts.
  bool is_between_ports = false;
  double distance = 0;  ///< The distance between those ports, m.
};

PrescribedSpeeds prescribed_speeds(const Case& flow);

// The pressures below leave out the hydrostatic pressure. A departure is measured from the pressure level.

/// The pressure of the fluid at rest. Its level is that of the lowest steady pressure outlet, or failing one,
/// that of the initial field.
Hydrostatics hydrostatics_of(const Case& flow);

/// The largest departure that the boundaries prescribe or a body force holds up, Pa.
double prescribed_pressure_span(const Case& flow, const Hydrostatics& still);

/// The largest departure of the initial pressure, Pa.
double initial_pressure_span(const Case& flow, const Hydrostatics& still);

Push strongest_push(const Case& flow, const Hydrostatics& still);

/// Whether walls enclose the flow, so that its profile fills the passage.
bool is_duct(const Case& flow);

double longest_side(const Domain& domain);

/// Visits 0 and times 2 % apart from a nanosecond to 100 days, until `visit` returns false or an expression
/// stops being finite: that may well be after the run's end.
void scan_times(const std::function<bool(double)>& visit);

/// The time at which a magnitude is largest. A value that grows for ever is followed until, taken as a speed,
/// it would cross the domain 20 times.
double time_of_peak(const Domain& domain, const std::function<double(double)>& magnitude);

/// Rounds to significant digits, which keeps an estimate readable and the same with any maths library.
double round_to_digits(double value, int digits);
/// A positive value that lies a rounding error under two digits counts as those.
double rounded_down_to_two_digits(double value);

}  // namespace ostro
