// Where the lattice's lines pierce a triangle. Which lines do is decided in exact integer arithmetic, so
// neighbouring triangles never disagree about a line through their common edge.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "geometry/grid_shape.hpp"

namespace ostro {

/// Coordinates are whole multiples of 2^-20 cells and below 2^30 cells, so products fit in 128 bits.
inline constexpr double fixed_point_scale = 1 << 20;
inline constexpr double largest_coordinate = 1 << 30;

inline Vec3 to_fixed_point(Vec3 point) {
  const Vec3 scaled = fixed_point_scale * point;
  return Vec3{std::rint(scaled.x), std::rint(scaled.y), std::rint(scaled.z)} / fixed_point_scale;
}

/// Coordinates in which the lines along a lattice direction are (x, y) = constant, and z counts links.
class LineFrame {
 public:
  explicit LineFrame(Int3 direction)
      : direction_(direction), main_(direction.x != 0 ? 0 : 2 - std::abs(direction.y)) {}

  [[nodiscard]] Vec3 project(Vec3 point) const {
    const double along = direction_[main_] * point[main_];
    const Vec3 foot = point - along * to_real(direction_);
    return {foot[(main_ + 1) % 3], foot[(main_ + 2) % 3], along};
  }

  [[nodiscard]] Int3 cell_at(Int3 projected) const {
    Int3 cell = projected.z * direction_;
    cell[(main_ + 1) % 3] += projected.x;
    cell[(main_ + 2) % 3] += projected.y;
    return cell;
  }

 private:
  Int3 direction_;
  int main_;
};

struct Piercing {
  Vec3 point;  ///< It is given in the line's frame.
  std::uint8_t tries = all_tries;
};

/// Returns where the line (x, y) meets a projected triangle, its edges included. A line in the triangle's
/// plane does not meet it.
std::optional<Piercing> pierce(const std::array<Vec3, 3>& projected, double x, double y);

/// A triangle, and a convex outline that holds all of its part in a window.
class ClippedTriangle {
 public:
  ClippedTriangle(const std::array<Vec3, 3>& corners, const Box& window);

  /// Replaces `piercings` by those of all lines through cell centres that meet the triangle in the window,
  /// and perhaps of a few that meet it just outside.
  void pierce_all(const LineFrame& frame, std::vector<Piercing>& piercings) const;

  [[nodiscard]] std::span<const Vec3> outline() const { return std::span(outline_).first(count_); }

 private:
  using Outline = std::array<Vec3, 12>;

  void clip(int axis, double limit, double side);

  std::array<Vec3, 3> corners_;
  Outline outline_;
  int count_ = 3;
};

}  // namespace ostro
