// Saving, loading and digesting all that a restart needs. The calls are collective.
//
// A saved state holds, little-endian and without gaps: the step (int64); the sum of the density deviations at
// step 0 (double); the last step's tallies; the watched cells' remembered velocities; and each saved field,
// as solver/level/field_bytes.hpp says. Those fields are what the boundaries remember, and then the
// populations. In a checkpoint of format 2 the boundaries remember only the running means of the outflow
// faces. A case with a bulk velocity adds the state of its BulkDrive at the end.
#pragma once

#include "solver/measure/change_meter.hpp"
#include "solver/measure/totals_meter.hpp"

namespace ostro {

void write_state(const Level& level, const TotalsMeter& totals, const ChangeMeter& change,
                 const ByteWriter& write);
void read_state(Level& level, TotalsMeter& totals, ChangeMeter& change, const ByteReader& read, int format);

/// A digest of the saved fields on cells, which depends on nothing in Execution.
std::string hash_state(const Level& level);

}  // namespace ostro
