// Points on a faceted surface, before they are moved into the solid.
#pragma once

#include "geometry/moving/faceted_solid.hpp"
#include "geometry/moving/surface_points.hpp"

namespace ostro {

/// Returns the centroids of patches of about a square cell, whatever the size of the triangles. A sheet gets
/// patches on both sides.
std::vector<SurfacePoint> cover_faces(std::span<const WettedFace> faces, int dimensions);

/// Returns points without area along the convex sharp edges, with their ends.
std::vector<SurfacePoint> points_on_sharp_edges(const FacetedSolid& solid, const OwnFrame& frame);

}  // namespace ostro
