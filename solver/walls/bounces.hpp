// Shares out the links that bounce among the patches around their points of impact.
#pragma once

#include "geometry/wall_hats.hpp"
#include "solver/walls/band.hpp"

namespace ostro {

/// A patch's members lie at most this many cells from its anchor, along any axis.
inline constexpr int farthest_member = 3;

/// Sets each cell's BandCell::walled, and its bounces and fluxes for all links that meet a surface. Their
/// patches are numbered as WallHats does.
void trace_bounces(const PointCover& cover, const WallHats& hats, Band& band);

/// Lets some points of a part leave by a port, and returns true, unless no port's link is near.
bool add_flux(const Band& band, BandCell& own, int part, int direction, const PointSet& points,
              const Impact* wall = nullptr);

/// Adds the bounces of `share` of a part's links that are blocked although they meet no surface, as those of
/// a whole cell are. Where no wall is near, they go to a patch with the number `spare`, anchored in the cell.
void add_stray_bounces(const Band& band, const WallHats& hats, BandCell& own, int part, int direction,
                       int share, std::uint32_t spare);

/// A face far narrower than a cell cannot stop the fluid before it. As a patch of its own it would take a
/// drag in proportion to the speed of sound. So a node's bounces off such faces go to its largest patch on a
/// wide wall.
void blend_narrow_faces(const WallHats& hats, std::span<Bounce> bounces);

}  // namespace ostro
