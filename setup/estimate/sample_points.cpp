#include "setup/estimate/sample_points.hpp"

#include <cmath>

namespace ostro {

Box box_of_domain(const Domain& domain) {
  Box box{domain.origin, domain.origin};
  for (int axis = 0; axis < domain.dimensions; ++axis) box.max[axis] += domain.cells[axis] * domain.spacing;
  return box;
}

Box box_of_face(const Domain& domain, int face) {
  Box box = box_of_domain(domain);
  box.min[face / 2] = box.max[face / 2] = (face % 2 == 0 ? box.min : box.max)[face / 2];
  return box;
}

double volume_of_domain(const Domain& domain) {
  return double(domain.cells.x) * domain.cells.y * domain.cells.z *
         std::pow(domain.spacing, domain.dimensions);
}

std::vector<Vec3> midpoints_in(const Box& box, int count) {
  const Vec3 size = box.max - box.min;
  const Int3 counts{size.x > 0 ? count : 1, size.y > 0 ? count : 1, size.z > 0 ? count : 1};
  std::vector<Vec3> points;
  for (int z = 0; z < counts.z; ++z) {
    for (int y = 0; y < counts.y; ++y) {
      for (int x = 0; x < counts.x; ++x) {
        points.push_back(box.min + Vec3{size.x * (x + 0.5) / counts.x, size.y * (y + 0.5) / counts.y,
                                        size.z * (z + 0.5) / counts.z});
      }
    }
  }
  return points;
}

}  // namespace ostro
