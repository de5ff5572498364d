// The points at which a free body feels for others.
#pragma once

#include "geometry/moving/surface_points.hpp"

namespace ostro {

/// Points of the true surface, about a cell apart, with its corners and rims. They are in the body's own frame
/// and in cells, and the arguments are as for surface_points.
std::vector<Triple<float>> contact_probes(const Body& body, const Domain& domain, double spacing,
                                          const DistanceField& field);

/// Sorts points by their direction from the centre, into at most 8 sectors in 2D and 24 in 3D. None is empty.
std::vector<std::vector<Triple<float>>> sorted_into_sectors(const std::vector<Triple<float>>& points,
                                                            Vec3 center);

}  // namespace ostro
