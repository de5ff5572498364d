// A body's true surface in pieces small enough to carry the stresses on it.
#pragma once

#include <cstdint>
#include <vector>

#include "core/domain.hpp"
#include "geometry/body.hpp"

namespace ostro {

/// A point on a crease is listed once for each face that meets there. A point of a sheet with fluid on both
/// sides is listed once for each side.
struct BodySurface {
  std::vector<Vec3> points;          ///< m
  std::vector<Vec3> normals;         ///< They have unit length, and point into the fluid.
  int corners = 3;                   ///< The pieces are triangles, or in 2D lines.
  std::vector<std::int32_t> pieces;  ///< The points of each piece. Triangles are wound about the normal.
  bool complete = true;              ///< Of an image with too many faces, only the middle is kept.
};

BodySurface make_body_surface(const Domain& domain, const Body& body);

}  // namespace ostro
