// How often the scalars take a step. A flow moves a tenth of a cell in one of its steps, and a scalar can
// take half a cell, so one step of the scalars usually spans several of the flow's.
#pragma once

#include "setup/units/scaling.hpp"

namespace ostro {

/// The scalars take `steps` steps for each `interval` steps of the coarsest level. One of the two is 1.
struct TransportCadence {
  int interval = 1, steps = 1;

  bool operator==(const TransportCadence&) const = default;
};

/// The cadence is chosen again after so many steps of the coarsest level. Every interval divides it.
inline constexpr int cadence_review = 240;

/// Steady solids, modelled walls and moving bodies allow no longer interval than this.
inline constexpr int longest_interval = 24;

/// The step of the coarsest level after which a species with this Species::release is in the fluid.
std::int64_t release_step(double release, double time_step);

/// The diffusivity that limits the scalars' step, m^2/s.
double greatest_diffusivity(const Case& flow);

/// No control volume may have a greater conductance than this many times its volume, in the units of its own
/// cell. A whole cell has 2 for each dimension, and 1 more for each wall.
double stiffest_volume(const Case& flow);

/// `speed` is the greatest sum of the velocity's components, in lattice units, that has been measured. The
/// estimate stands in for a lower one.
TransportCadence transport_cadence(const Case& flow, const Scaling& scaling, double speed = 0);

}  // namespace ostro
