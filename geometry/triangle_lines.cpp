#include "geometry/triangle_lines.hpp"

namespace ostro {
namespace {

using Wide = __int128_t;

/// Outlines are computed in floating point; this covers their rounding.
constexpr double outline_margin = 1e-3;

/// Returns the tries (+,+), (-,+), (+,-), (-,-) that raise an edge function with the given gradient above
/// zero.
std::uint8_t tries_inside(std::int64_t by_x, std::int64_t by_y) {
  if (by_x != 0) return by_x > 0 ? 0b0101 : 0b1010;
  return by_y > 0 ? 0b0011 : 0b1100;
}

/// Returns the range of y that a convex outline covers near the given x.
std::array<double, 2> range_at(std::span<const Vec3> outline, double x) {
  std::array<double, 2> range{unbounded, -unbounded};
  Vec3 previous = outline.back();
  for (const Vec3& next : outline) {
    const auto [left, right] = previous.x < next.x ? std::pair(previous, next) : std::pair(next, previous);
    previous = next;
    if (left.x > x + outline_margin || right.x < x - outline_margin) continue;
    const double slope = right.x > left.x ? (right.y - left.y) / (right.x - left.x) : 0;
    const double first = left.y + slope * std::max(0.0, x - outline_margin - left.x);
    const double last = right.y - slope * std::max(0.0, right.x - x - outline_margin);
    range = {std::min({range[0], first, last}), std::max({range[1], first, last})};
  }
  return range;
}

}  // namespace

std::optional<Piercing> pierce(const std::array<Vec3, 3>& projected, double x, double y) {
  std::array<std::int64_t, 3> u{};
  std::array<std::int64_t, 3> v{};
  for (int corner = 0; corner < 3; ++corner) {
    u[corner] = std::int64_t((projected[corner].x - x) * fixed_point_scale);
    v[corner] = std::int64_t((projected[corner].y - y) * fixed_point_scale);
  }
  // These are twice the areas that the line spans with the edges. Divided by their sum, they are barycentric
  // weights.
  const std::array<Wide, 3> weights{Wide{u[1]} * v[2] - Wide{u[2]} * v[1],
                                    Wide{u[2]} * v[0] - Wide{u[0]} * v[2],
                                    Wide{u[0]} * v[1] - Wide{u[1]} * v[0]};
  const Wide sum = weights[0] + weights[1] + weights[2];
  if (sum == 0) return std::nullopt;
  const int sign = sum > 0 ? 1 : -1;
  std::uint8_t tries = all_tries;
  for (int corner = 0; corner < 3; ++corner) {
    if (weights[corner] == 0) {
      const int from = (corner + 1) % 3;
      const int to = (corner + 2) % 3;
      tries &= tries_inside(sign * (v[from] - v[to]), sign * (u[to] - u[from]));
    } else if ((weights[corner] > 0) != (sum > 0)) {
      return std::nullopt;
    }
  }
  const double rise = double(weights[1]) * (projected[1].z - projected[0].z) +
                      double(weights[2]) * (projected[2].z - projected[0].z);
  return Piercing{{x, y, projected[0].z + rise / double(sum)}, tries};
}

ClippedTriangle::ClippedTriangle(const std::array<Vec3, 3>& corners, const Box& window)
    : corners_(corners), outline_{corners[0], corners[1], corners[2]} {
  const Box bounds = box_around(corners);
  if (longest_side(bounds) < 2) return;
  for (int axis = 0; axis < 3; ++axis) {
    if (bounds.min[axis] < window.min[axis]) clip(axis, window.min[axis] - outline_margin, -1);
    if (bounds.max[axis] > window.max[axis]) clip(axis, window.max[axis] + outline_margin, 1);
  }
}

// This is the clipping algorithm of Sutherland and Hodgman (1974).
void ClippedTriangle::clip(int axis, double limit, double side) {
  const Outline before = outline_;
  const int count = count_;
  const auto keep = [&](Vec3 point) {
    if (count_ < int(outline_.size())) outline_[count_++] = point;
  };
  count_ = 0;
  for (int corner = 0; corner < count; ++corner) {
    const Vec3 from = before[corner];
    const Vec3 to = before[(corner + 1) % count];
    const double from_beyond = side * (from[axis] - limit);
    const double to_beyond = side * (to[axis] - limit);
    if (from_beyond <= 0) keep(from);
    if ((from_beyond <= 0) != (to_beyond <= 0))
      keep(from + from_beyond / (from_beyond - to_beyond) * (to - from));
  }
}

void ClippedTriangle::pierce_all(const LineFrame& frame, std::vector<Piercing>& piercings) const {
  piercings.clear();
  if (count_ == 0) return;
  Outline storage;
  const std::span<Vec3> outline(storage.data(), count_);
  for (int corner = 0; corner < count_; ++corner) outline[corner] = frame.project(outline_[corner]);
  const Box shadow = grown(box_around(outline), outline_margin);
  if (std::ceil(shadow.min.y) > shadow.max.y) return;

  const std::array projected{frame.project(corners_[0]), frame.project(corners_[1]),
                             frame.project(corners_[2])};
  for (auto x = std::int64_t(std::ceil(shadow.min.x)); double(x) <= shadow.max.x; ++x) {
    const auto [low, high] = range_at(outline, double(x));
    if (low > high) continue;
    for (auto y = std::int64_t(std::ceil(low - outline_margin)); double(y) <= high + outline_margin; ++y) {
      if (const auto piercing = pierce(projected, double(x), double(y))) piercings.push_back(*piercing);
    }
  }
}

}  // namespace ostro
