// The values of the volumes as a stream of bytes, and as a digest. Neither depends on the Execution.
//
// The stream goes by level, z, y and x. A cell gives a record for its own volume, if it has one, and then one
// for each of its further volumes. A record holds the entries of the task's arrays side by side.
#pragma once

#include "solver/transport/device_mesh.hpp"

namespace ostro {

/// These three are collective.
void save_places(const DeviceMesh& mesh, const CopyEntries& arrays, const ByteWriter& write);
/// It fills the halos too.
void load_places(const DeviceMesh& mesh, const CopyEntries& arrays, const ByteReader& read);
HashSums hash_places(const DeviceMesh& mesh, const CopyEntries& arrays);

}  // namespace ostro
