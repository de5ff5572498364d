// A port of given velocity: half-way bounce-back with the port's momentum, f_i = f*_back + 6 w c_i.u.
//
// Where that draws fluid out, it feeds a mode that changes sign at every step. So there the link yields to
// the change of f_i + f*_back since the step before, which a smooth flow does not feel.
#pragma once

#include "boundary/link.hpp"

namespace ostro {

/// The share of a link's change from step to step that a port takes out.
inline constexpr double port_damping = 0.25;

template <class Real>
OSTRO_INLINE Real hold_velocity(Real outgoing, Real momentum, BoundaryMemory memory) {
  Real incoming = outgoing + momentum;
  const Real sum = incoming + outgoing;
  if (momentum < 0) incoming -= Real(port_damping) * (sum - Real(memory.recall(0, sum)));
  memory.after[0] = incoming + outgoing;
  return incoming;
}

}  // namespace ostro
