// Flat convex polygons, and how planes cut them.
#pragma once

#include <array>
#include <span>

#include "geometry/box_tree.hpp"

namespace ostro {

/// The points behind a plane, whose unit normal points out of them.
struct HalfSpace {
  Vec3 normal;
  double offset = 0;

  [[nodiscard]] double height(Vec3 point) const { return dot(normal, point) - offset; }
  [[nodiscard]] HalfSpace flipped() const { return {-normal, -offset}; }
};

inline HalfSpace below_coordinate(int axis, double coordinate) {
  HalfSpace half{{}, coordinate};
  half.normal[axis] = 1;
  return half;
}

/// An area and its first moment.
struct AreaMoment {
  double area = 0;
  Vec3 moment;

  [[nodiscard]] Vec3 centroid() const { return moment / area; }
  void add(const AreaMoment& other, double share = 1) {
    area += share * other.area;
    moment += share * other.moment;
  }
};

struct HeightRange {
  double low = unbounded, high = -unbounded;

  [[nodiscard]] bool is_within(double distance) const { return low >= -distance && high <= distance; }
};

class ConvexPolygon {
 public:
  ConvexPolygon() = default;
  explicit ConvexPolygon(std::span<const Vec3> corners) {
    for (const Vec3& corner : corners) add(corner);
  }
  /// Makes the section of the box by the plane.
  ConvexPolygon(const HalfSpace& plane, const Box& box);

  [[nodiscard]] bool empty() const { return count_ < 3; }
  [[nodiscard]] std::span<const Vec3> corners() const { return std::span(corners_).first(count_); }
  [[nodiscard]] AreaMoment measure() const;

  [[nodiscard]] HeightRange heights(const HalfSpace& plane) const {
    HeightRange range;
    for (const Vec3& corner : corners()) {
      const double height = plane.height(corner);
      range = {std::min(range.low, height), std::max(range.high, height)};
    }
    return range;
  }

  /// Returns the part that lies in the half-space.
  [[nodiscard]] ConvexPolygon within(const HalfSpace& half) const;
  void clip(const HalfSpace& half) {
    if (heights(half).high > 0) *this = within(half);
  }
  void clip(const Box& box);
  void move(Vec3 step) {
    for (int corner = 0; corner < count_; ++corner) corners_[corner] += step;
  }

 private:
  /// Corners past the capacity are left out, which leaves a slightly smaller convex polygon.
  void add(Vec3 corner) {
    if (count_ < int(corners_.size())) corners_[count_++] = corner;
  }

  std::array<Vec3, 16> corners_;
  int count_ = 0;
};

}  // namespace ostro
