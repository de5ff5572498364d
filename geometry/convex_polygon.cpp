#include "geometry/convex_polygon.hpp"

namespace ostro {

ConvexPolygon::ConvexPolygon(const HalfSpace& plane, const Box& box) {
  int main = 0;
  for (int axis = 1; axis < 3; ++axis) {
    if (std::abs(plane.normal[axis]) > std::abs(plane.normal[main])) main = axis;
  }
  const int first = (main + 1) % 3, second = (main + 2) % 3;
  for (int corner = 0; corner < 4; ++corner) {
    Vec3 point;
    point[first] = corner == 1 || corner == 2 ? box.max[first] : box.min[first];
    point[second] = corner >= 2 ? box.max[second] : box.min[second];
    point[main] = -plane.height(point) / plane.normal[main];
    add(point);
  }
  clip(below_coordinate(main, box.max[main]));
  clip(below_coordinate(main, box.min[main]).flipped());
}

AreaMoment ConvexPolygon::measure() const {
  AreaMoment sum;
  for (int corner = 2; corner < count_; ++corner) {
    const Vec3 a = corners_[0], b = corners_[corner - 1], c = corners_[corner];
    const double area = norm(cross(b - a, c - a)) / 2;
    sum.add({area, area / 3 * (a + b + c)});
  }
  return sum;
}

// This is the clipping algorithm of Sutherland and Hodgman (1974).
ConvexPolygon ConvexPolygon::within(const HalfSpace& half) const {
  ConvexPolygon part;
  if (empty()) return part;
  Vec3 from = corners_[count_ - 1];
  double from_height = half.height(from);
  for (const Vec3& to : corners()) {
    const double to_height = half.height(to);
    if (from_height * to_height < 0) part.add(from + from_height / (from_height - to_height) * (to - from));
    if (to_height <= 0) part.add(to);
    from = to;
    from_height = to_height;
  }
  return part;
}

void ConvexPolygon::clip(const Box& box) {
  const Box bounds = box_around(corners());
  for (int axis = 0; axis < 3; ++axis) {
    if (bounds.max[axis] > box.max[axis]) clip(below_coordinate(axis, box.max[axis]));
    if (bounds.min[axis] < box.min[axis]) clip(below_coordinate(axis, box.min[axis]).flipped());
  }
}

}  // namespace ostro
