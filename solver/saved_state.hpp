// Saving, loading and digesting all that a restart needs. The calls are collective.
//
// A saved state holds, little-endian and without gaps: the step (int64); the sum of the density deviations at
// step 0 (double); and for each level in turn, the last step's tallies, the watched cells' remembered
// velocities, and each saved field, as solver/level/field_bytes.hpp says. Those fields are what the
// boundaries remember, and then the populations. Ghost cells count as fluid, and vacant ones as solid. In a
// checkpoint of format 2 the boundaries remember only the running means of the outflow faces. The interfaces'
// debts follow the last level. A case with a bulk velocity adds the state of its BulkDrive, and one with
// scalars then those of its Transport and any FlowFreezer, which docs/internals/checkpoints.md lays out.
#pragma once

#include "solver/measure/change_meter.hpp"
#include "solver/measure/totals_meter.hpp"
#include "solver/motion/moving_bodies.hpp"
#include "solver/transport/transport.hpp"

namespace ostro {

void write_state(const Hierarchy& levels, const TotalsMeter& totals, const std::deque<ChangeMeter>& changes,
                 const ByteWriter& write);
void read_state(Hierarchy& levels, TotalsMeter& totals, std::deque<ChangeMeter>& changes,
                const ByteReader& read, int format);

/// A digest of the saved fields on cells, which depends on nothing in Execution.
std::string hash_state(const Level& level);
/// The same for all levels, the debts between them, and any scalars.
std::string hash_state(const Hierarchy& levels, const MovingBodies* bodies, const Transport* scalars);

}  // namespace ostro
