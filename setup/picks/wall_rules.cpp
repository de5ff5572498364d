#include "setup/picks/wall_rules.hpp"

#include <algorithm>
#include <cmath>

#include "setup/capabilities.hpp"

namespace ostro {
namespace {

// The cell Reynolds numbers from which each measure is needed.
constexpr double upwind_wall_cell_reynolds = 25;
constexpr double resting_edges_cell_reynolds = 50;

/// Up to this the parabolic rule, which is for a magic number of 0, is the more exact.
constexpr double parabolic_wall_magic = 0.05;
/// With less viscosity than this, in lattice units, that rule is unstable.
constexpr double parabolic_wall_viscosity = 1.5e-4;

}  // namespace

bool wall_edges_rest(const Case& flow, const Scaling& scaling) {
  return peak_cell_reynolds(flow, scaling) > resting_edges_cell_reynolds;
}

WallRule choose_wall_rule(const Case& flow, const Scaling& scaling) {
  const Numerics& numerics = flow.numerics;
  const bool suits_parabola =
      is_robust(numerics.collision) && !numerics.smagorinsky &&
      (scaling.tau - 0.5) / 3 >= parabolic_wall_viscosity &&
      effective_magic(numerics.collision, scaling.tau, scaling.magic) < parabolic_wall_magic;
  if (suits_parabola && has_parabolic_rule(int(lattice_velocities(numerics.lattice).size())))
    return WallRule::parabolic;
  return peak_cell_reynolds(flow, scaling) > upwind_wall_cell_reynolds ? WallRule::upwind : WallRule::central;
}

bool needs_stepped_walls(const Case& flow, const Scaling& scaling) {
  const Numerics& numerics = flow.numerics;
  // A collision that is unstable before that cell Reynolds number keeps its curved walls.
  return numerics.lattice == "D3Q19" && !numerics.smagorinsky &&
         std::min(highest_cell_reynolds(numerics.collision), peak_cell_reynolds(flow, scaling)) >
             upwind_wall_cell_reynolds;
}

}  // namespace ostro
