// The stresses on the surfaces of moving bodies. The flow within a cell and a half of such a surface is
// smeared, so they are extrapolated from three points farther out along the normal.
#pragma once

#include <span>
#include <vector>

#include "geometry/wall_stress.hpp"
#include "setup/case.hpp"

namespace ostro {

class Simulation;

/// Returns the whole domain, at the finest spacing that a moving body meets where the case gives it.
Domain moving_body_grid(const Case& flow, const Body& body);

inline bool is_on_moving_body(const Case& flow, const WallSite& site) {
  return site.wall < flow.bodies.size() && flow.bodies[site.wall].moves();
}

/// Collective. All ranks name the same sites, and get a stress for each. The sites and the shears are those
/// of the bodies turned back to where the case gives them. A site is wetted if there is fluid at its first
/// point.
std::vector<WallStress> measure_moving_walls(Simulation& simulation, std::span<const WallSite> sites);

struct SharedSites {
  std::vector<WallSite> sites;
  std::vector<std::uint32_t> site_of_point;
};

/// A moving body has no fits to keep, so reading it often is costly. This lets close points that face the
/// same way share a site: those within half a cell, or within more on a large surface.
SharedSites share_sites(const SurfaceOfBody& body, double spacing);

}  // namespace ostro
