// The points on circles, spheres and cylinders. They have the symmetry of a square or a cube, so that they
// give a body that falls straight no force to the side and no torque.
#pragma once

#include "geometry/moving/own_frame.hpp"
#include "geometry/moving/surface_points.hpp"

namespace ostro {

std::vector<SurfacePoint> points_on_sphere(const DistanceTable& sphere, const MarkerDepth& depth_at);
std::vector<SurfacePoint> points_on_cylinder(const DistanceTable& cylinder, const OwnFrame& frame,
                                             const MarkerDepth& depth_at);

}  // namespace ostro
