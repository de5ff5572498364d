// A stored field as bytes that do not depend on the back end, the storage or the split.
//
// A field on cells has the components of each fluid cell together, by z, y and x. A field on links has its
// doubles by z, y, x, direction and slot.
#pragma once

#include "solver/level/level.hpp"

namespace ostro {

/// Collective. Only the first rank's `write` is called, with pieces of a few megabytes.
void save_field(const Level& level, const StoredField& field, const ByteWriter& write);
/// Collective. It takes those bytes back, and leaves the halos as they were. `outflow_means_only` is as in
/// LinkMemory.
void load_field(const Level& level, const StoredField& field, const ByteReader& read,
                bool outflow_means_only = false);
/// A digest of this rank's cells. A field on links adds nothing, since its values soon show in the cells'.
HashSums hash_field(const Level& level, const StoredField& field);

}  // namespace ostro
