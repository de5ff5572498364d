// What a face passes from its upwind volume to the downwind one in a step, beyond the upwind value itself.
//
// The face's value is the upwind one plus a correction of third order in space and second in time. That is
// limited so that neither volume can leave its neighbours' range, as by Koren (1993, in Vreugdenhil and
// Koren, Numerical Methods for Advection-Diffusion Problems, 117). Real diffusion leaves room for more of it,
// so up to a cell Peclet number of 2 a smooth field is not limited at all.
#pragma once

#include "core/portable.hpp"

namespace ostro {

/// Gives the nearest value to the first that lies between 0 and the second.
template <class Value>
OSTRO_INLINE Value no_farther_than(Value value, Value end) {
  return smaller(larger(value, smaller(end, Value{})), larger(end, Value{}));
}

/// `flow` is the volume that crosses, and is not negative. `ahead` is the downwind value less the upwind one.
/// `behind` is the upwind value less the end of its neighbours' range that `ahead` points away from. The
/// result is the flow times the limited correction.
template <class Value>
OSTRO_INLINE Value limited_correction(Value flow, Value conductance, Value correction, Value behind,
                                      Value ahead) {
  return no_farther_than(flow * no_farther_than(correction, ahead),
                         flow * no_farther_than(behind, ahead) + conductance * ahead);
}

/// The same for four cells in a line. `behind` is the upwind value less the one before it, and `change` is
/// what the upwind value gained in the last step. A steady field therefore does not depend on the time step.
template <class Value>
OSTRO_INLINE Value limited_correction_in_line(Value flow, Value conductance, Value behind, Value ahead,
                                              Value change) {
  const Value correction = (1.0F / 3) * ahead + (1.0F / 6) * behind + 0.5F * change;
  return limited_correction(flow, conductance, correction, behind, ahead);
}

}  // namespace ostro
