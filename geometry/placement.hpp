// Where a shape lies: moving a mesh or an outline into the domain, and the box around any shape.
#pragma once

#include <span>

#include "core/domain.hpp"
#include "geometry/body.hpp"

namespace ostro {

/// Scales about the origin, then rotates, then translates.
struct Placement {
  double scale = 1;    ///< One unit of the file is this many metres.
  Vec3 axis{0, 0, 1};  ///< It may have any length but 0. The rotation is right-handed.
  double degrees = 0;  ///< Multiples of 90 about a coordinate axis are exact.
  Vec3 pivot;          ///< A point on the axis, in metres, before the translation.
  Vec3 translation;
};

/// Moves TriangleMesh::vertices or Polygon::points.
void place(std::span<Vec3> points, const Placement& placement);

/// Returns the smallest box around the shape. An image's is the domain, and so is a polygon's along z. In 2D
/// z is 0.
Box bounds_of(const Shape& shape, const Domain& domain);

}  // namespace ostro
