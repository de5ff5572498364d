// Gives each patch its members, its plane, its sample and its overlaps.
#pragma once

#include "geometry/wall_hats.hpp"
#include "solver/walls/band.hpp"

namespace ostro {

/// Makes the patches that the nodes' bounces name, and numbers them afresh without gaps.
void make_patches(const Case& flow, const Voxelization& geometry, Band& band, const WallHats& hats,
                  double sample_height, CutWalls& walls);

}  // namespace ostro
