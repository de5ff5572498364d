// The points are a rank-1 lattice rule (Sloan and Joe 1994, Lattice Methods for Multiple Integration). Seen
// along any lattice direction they again form a lattice, and that integrates a hat function far more exactly
// than as many quasi-random points do. A search gave the generator whose 13 such views are the most even.
#include "geometry/cell_points.hpp"

namespace ostro {
namespace {

CellPoints lattice_rule(Int3 generator, int dimensions) {
  // This shift keeps the points off the planes that drawings favour, and off all fixed-point vertices.
  constexpr Vec3 aside{1031 * 0x1p-24, 2957 * 0x1p-24, 5003 * 0x1p-24};
  CellPoints points;
  for (int point = 0; point < points_per_cell; ++point) {
    for (int axis = 0; axis < dimensions; ++axis) {
      const int odd = (2 * point + 1) * generator[axis] % (2 * points_per_cell);
      points[point][axis] = odd / (2.0 * points_per_cell) - 0.5 + aside[axis];
    }
  }
  return points;
}

}  // namespace

const CellPoints& cell_points(int dimensions) {
  static const CellPoints flat = lattice_rule({1, 99, 0}, 2), solid = lattice_rule({1, 27, 117}, 3);
  return dimensions == 2 ? flat : solid;
}

}  // namespace ostro
