#include "io/fields/pieces.hpp"

#include <algorithm>

namespace ostro {

CellBox points_in(const Region& region, const CellBox& share) {
  CellBox points;
  for (int axis = 0; axis < 3; ++axis) {
    const auto first_from = [&](int cell) {
      const int stride = region.stride[axis];
      return std::min((std::max(cell - region.box.begin[axis], 0) + stride - 1) / stride,
                      region.extents()[axis]);
    };
    points.begin[axis] = first_from(share.begin[axis]);
    points.end[axis] = first_from(share.end[axis]);
  }
  return volume(points.extents()) == 0 ? CellBox() : points;
}

CellBox piece_points(const Region& region, const CellBox& share) {
  CellBox points = points_in(region, share);
  if (volume(points.extents()) == 0) return {};
  for (int axis = 0; axis < 3; ++axis) {
    const int count = region.extents()[axis];
    if (count > 1 && points.begin[axis] == count - 1) return {};  // The piece before has these points.
    points.end[axis] = std::min(points.end[axis] + 1, count);
  }
  return points;
}

Region part_of(const Region& region, const CellBox& points) {
  Region part{{}, region.stride};
  if (volume(points.extents()) == 0) return part;
  for (int axis = 0; axis < 3; ++axis) {
    part.box.begin[axis] = region.box.begin[axis] + points.begin[axis] * region.stride[axis];
    part.box.end[axis] = region.box.begin[axis] + (points.end[axis] - 1) * region.stride[axis] + 1;
  }
  return part;
}

}  // namespace ostro
