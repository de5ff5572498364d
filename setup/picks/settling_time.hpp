// How soon a flow can come to its steady state, and how soon that can be believed. Times are in steps.
#pragma once

#include <cstdint>
#include <optional>

#include "setup/units/scaling.hpp"

namespace ostro {

/// The steps in which a wake changes: the reference time, or in a tunnel that of the wake's width.
inline double wake_steps(const Case& flow, const Scaling& scaling) {
  const double time =
      flow.wake_width ? *flow.wake_width / scaling.reference_velocity : scaling.reference_time();
  return time / scaling.units.time_step;
}

/// Returns the rate per step at which the flow settles through viscosity across the reference length and
/// through a stream that flushes the domain.
double own_rate_of(const Case& flow, const Scaling& scaling);

/// The step before which a flow that is unstable, or still to change, could pass for a steady one.
double earliest_steady_step(const Case& flow, const Scaling& scaling, std::optional<std::int64_t> nudge_step);

}  // namespace ostro
