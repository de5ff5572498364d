// How an inlet's eddies fade toward its rim.
#pragma once

#include <span>
#include <vector>

#include "setup/boundary_view.hpp"
#include "solver/physics/crossings.hpp"

namespace ostro {

/// For each of the inlet's links, the share of each velocity component that is left. All fade within `reach`
/// cells of a wall or of an opening's edge. At a slip face only the component across it does. Collective.
std::vector<Vec3> fade_at_rim(const Case& flow, const BoundaryView& inlet, std::span<const Crossing> links,
                              const Crossings& crossings, const Share& share,
                              std::span<const Int3> velocities, double reach);

}  // namespace ostro
