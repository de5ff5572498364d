// Where each place of a box's halo takes its value from.
#pragma once

#include <vector>

#include "solver/transport/mesh/cell_kinds.hpp"

namespace ostro {

struct HaloSource {
  Place place = 0;
  VolumeKey volume = no_volume;
};

/// Lists both layers beside each side of the box, and the edges and corners of the first. Beyond a face of
/// the domain that is not periodic, it lists one layer of fluid. Cells that have no volume are left out.
std::vector<HaloSource> halo_sources(const MeshLevels& levels, int level, const CellKinds& kinds);

}  // namespace ostro
