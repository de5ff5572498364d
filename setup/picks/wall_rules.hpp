// What a grid far too coarse for its viscosity needs at its boundaries, whatever the collision.
#pragma once

#include "boundary/interpolated_wall.hpp"
#include "setup/units/scaling.hpp"

namespace ostro {

/// Whether a moving wall should leave alone the whole row of cells along its edge. The usual rule, that only
/// the links through the edge rest, is of second order but draws mass out of that row, which needs viscosity.
bool wall_edges_rest(const Case& flow, const Scaling& scaling);

/// The central rule needs viscosity, and the parabolic one a laminar flow and a small magic number.
WallRule choose_wall_rule(const Case& flow, const Scaling& scaling);

/// Whether bodies must follow the cells in steps. Without corner velocities or an eddy viscosity, every
/// interpolation is unstable on a coarse grid.
bool needs_stepped_walls(const Case& flow, const Scaling& scaling);

}  // namespace ostro
