// The time step.
#pragma once

#include "solver/motion/moving_bodies.hpp"
#include "solver/transport/transport.hpp"

namespace ostro {

/// Collective. Queues one batch, of at most most_steps_in_batch() steps of the coarsest level. `bodies` and
/// `scalars` are null if the case has none.
void take_steps(Hierarchy& levels, MovingBodies* bodies, Transport* scalars, int steps);
/// The same for the scalars alone, in a flow that stays as it is. The levels' clocks go on.
void take_frozen_steps(Hierarchy& levels, Transport& scalars, int steps);
int most_steps_in_batch(const Hierarchy& levels, const Transport* scalars);

}  // namespace ostro
