// A body's true surface in pieces small enough to carry the stresses on it.
#pragma once

#include <cstdint>
#include <vector>

#include "core/domain.hpp"
#include "geometry/body.hpp"

namespace ostro {

/// A point on a crease stands once for each face that meets there, and a sheet with fluid on both sides once
/// for each side.
struct BodySurface {
  std::vector<Vec3> points;          ///< m
  std::vector<Vec3> normals;         ///< Of unit length, into the fluid.
  int corners = 3;                   ///< Of a piece: triangles, or lines in 2D.
  std::vector<std::int32_t> pieces;  ///< The points of each piece. Triangles are wound about the normal.
  bool complete = true;              ///< False for the middle part of an image with too many faces.
};

BodySurface make_body_surface(const Domain& domain, const Body& body);

}  // namespace ostro
