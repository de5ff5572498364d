// Weights that give the flow at a point from the fluid cells around it.
#pragma once

#include <span>
#include <vector>

#include "core/domain.hpp"
#include "geometry/voxelize.hpp"

namespace ostro {

/// The value at the point is the weighted sum of the values in the cells. The weights add up to 1. The
/// stencil is empty for a point that lies more than about half a cell inside a solid.
struct PointStencil {
  std::vector<Int3> cells;  ///< Fluid cells inside the box.
  std::vector<double> weights;
};

/// Interpolates in open fluid. Next to and on a surface or a face it extrapolates from the fluid side alone.
/// Of several ranks, only the one that owns cell_at() the point is sure to get the right stencil. Its cells
/// lie within 5 of that cell. `has_model` tells of each body whether it has a wall model, and may be empty.
PointStencil make_point_stencil(const Domain& domain, const Voxelization& geometry,
                                std::span<const Int3> velocities, Vec3 point,
                                const std::vector<bool>& has_model = {});

}  // namespace ostro
