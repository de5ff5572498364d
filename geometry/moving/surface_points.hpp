// Points on a moving body, in its own frame and in cells.
#pragma once

#include <functional>
#include <vector>

#include "geometry/moving/distance_field.hpp"

namespace ostro {

/// Gives the depth of a point for the thickness of the solid there. Several threads may call it at once.
using MarkerDepth = std::function<double(double thickness)>;
/// A solid that is thicker than this counts as this thick.
inline constexpr double thick_solid = 8;

struct SurfacePoint {
  Triple<float> position;
  Triple<float> normal;  ///< It points out of the solid.
  float area = 0;        ///< That of the true surface which it stands for.
};

/// Covers the surface that the fluid can reach with points that are at most about a cell apart, also on
/// blades and rods that are thinner than a cell. Neighbours mostly follow each other in the list. Each is
/// moved into the solid by `depth_at(the solid's thickness there)`, from every face that is near, but not
/// past the solid's middle. A shape that spans a periodic axis gets points for one period. The arguments are
/// as for distance_field, which gave `field`. A sheet has points for both its sides. If the depth is 0,
/// points without area follow the sharp edges and corners.
std::vector<SurfacePoint> surface_points(const Body& body, const Domain& domain, double spacing,
                                         const DistanceField& field, const MarkerDepth& depth_at);

}  // namespace ostro
