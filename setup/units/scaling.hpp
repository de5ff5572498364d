// From SI to the lattice: the units, the relaxation time and the magic number of one grid.
#pragma once

#include "core/units.hpp"
#include "setup/estimate/flow_estimate.hpp"
#include "setup/units/time_step.hpp"

namespace ostro {

/// A flow estimate, and what it comes to on one grid.
struct Scaling : FlowEstimate {
  Units units;
  double tau = 1;
  double magic = 0;  ///< TRT's magic number: the case's own, or the default.
  double mach = 0;   ///< The Mach number of the peak velocity.
};

/// Converts an estimate for the case's grid and numerics. Throws Error (bad input) for a time step that
/// cannot work.
Scaling derive_scaling(const Case& flow, const FlowEstimate& estimate);

/// Estimates the flow, and then converts it.
Scaling derive_scaling(const Case& flow);

/// Peak speed times spacing over viscosity.
inline double peak_cell_reynolds(const Case& flow, const FlowEstimate& estimate) {
  return estimate.peak_velocity * flow.domain.spacing / flow.viscosity;
}

}  // namespace ostro
