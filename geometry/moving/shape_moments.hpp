// The volume of a body's shape and its moments, in SI units. In 2D they are per metre of span.
#pragma once

#include <array>

#include "core/domain.hpp"
#include "geometry/body.hpp"

namespace ostro {

struct ShapeMoments {
  double volume = 0;  ///< It is 0 for an open sheet, whose other moments are those of its area.
  double area = 0;    ///< Both sides of a sheet count.
  Vec3 centroid;
  /// The rows of the inertia tensor about the centroid, for a unit mass that is spread evenly.
  std::array<Vec3, 3> inertia;
};

/// They are those of the shape itself, even if the fluid is inside it. Overlapping shells count once, and a
/// shape that spans a periodic axis counts for one period.
ShapeMoments shape_moments(const Body& body, const Domain& domain);

}  // namespace ostro
