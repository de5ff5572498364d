// Packs the transfers between nodes and patches, which are six in seven of all, into rows that vector units
// take whole.
#pragma once

#include "solver/level/wall_tables.hpp"

namespace ostro {

struct BounceRows {
  std::vector<BounceRow> rows;
  std::vector<bool> is_source;  ///< For each place in the pool, whether a patch's row reads it.
};

/// Takes those transfers out of the tables, except where a slip face changes their direction.
BounceRows pack_bounces(ResolvedWalls& walls);

}  // namespace ostro
