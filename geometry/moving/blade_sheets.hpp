// Turns the markers of a body's blades into single sheets.
#pragma once

#include <span>

#include "geometry/moving/surface_points.hpp"

namespace ostro {

/// Moves each marker on a plate under four cells thick by `share` of the way to the plate's middle surface,
/// out to its true outline. That fades out by six cells, and spares rods. `on_surface` has the same markers
/// where they lie with next to no depth.
void draw_blades_to_sheets(std::span<SurfacePoint> markers, std::span<const SurfacePoint> on_surface,
                           const DistanceTable& distance, int dimensions, float share);

}  // namespace ostro
