// What the dense kernel for stored moments leaves undone at the domain's faces, all of which it mirrors.
#pragma once

#include <vector>

#include "backend/moments/shell.hpp"
#include "solver/physics/boundaries.hpp"
#include "solver/physics/cut_walls.hpp"
#include "streaming/halo_plan.hpp"

namespace ostro {

/// The block's outermost layers that must be listed although they may have no links: those on resting walls
/// with no model, and those at the ends of x.
std::vector<CellBox> unmirrored_layers(const Case& flow, const BlockExtent& extent);

/// The block's own fluid cells on modelled wall faces, in order.
std::vector<FaceCell> make_face_cells(const Case& flow, const BlockExtent& extent,
                                      const Voxelization& geometry, const CutWalls& walls,
                                      Boundaries& boundaries);
void set_wall_velocities(const Domain& domain, const BlockExtent& extent, Boundaries& boundaries,
                         std::span<FaceCell> cells);

}  // namespace ostro
