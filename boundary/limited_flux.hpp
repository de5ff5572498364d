// What a face passes from its upwind volume to the downwind one in a step, beyond the upwind value itself.
//
// The face's value is the upwind one plus a correction of third order in space and second in time. That is
// limited so that neither volume can leave its neighbours' range, as by Koren (1993, in Vreugdenhil and
// Koren, Numerical Methods for Advection-Diffusion Problems, 117). Real diffusion leaves room for more of it,
// so up to a cell Peclet number of 2 a smooth field is not limited at all.
#pragma once

#include "core/portable.hpp"

namespace ostro {

/// `flow` is the volume that crosses, and is not negative. `ahead` is the downwind value less the upwind one.
/// `room` is how far the upwind value lies from the end of its neighbours' range that `ahead` points away
/// from. The result is the flow times the limited correction.
template <class Real>
OSTRO_INLINE Real limited_correction(Real flow, Real conductance, Real correction, Real ahead, Real room) {
  const bool rises = ahead > 0;
  const Real rise = rises ? ahead : -ahead;
  const Real most = smaller(flow * rise, flow * room + conductance * rise);
  const Real allowed = smaller(larger(flow * (rises ? correction : -correction), Real(0)), most);
  return rises ? allowed : -allowed;
}

/// The same for four cells in a line. `behind` is the upwind value less the one before it, and `change` is
/// what the upwind value gained in the last step. A steady field therefore does not depend on the time step.
OSTRO_INLINE float limited_correction_in_line(float flow, float conductance, float behind, float ahead,
                                              float change) {
  const float correction = (1.0F / 3) * ahead + (1.0F / 6) * behind + 0.5F * change;
  return limited_correction(flow, conductance, correction, ahead, larger(ahead > 0 ? behind : -behind, 0.0F));
}

}  // namespace ostro
