// The area is integrated with the midpoint rule over lines of constant z, in a frame whose x runs with the
// stream. On each line the shadow is an exact union of intervals.
#include "geometry/frontal_area.hpp"

#include <numbers>

namespace ostro {
namespace {

using ShadowSpan = std::pair<double, double>;

double covered_length(std::vector<ShadowSpan>& spans, double low, double high) {
  std::sort(spans.begin(), spans.end());
  double length = 0;
  for (const auto& [begin, end] : spans) {
    length += std::max(0.0, std::min(end, high) - std::max(begin, low));
    low = std::max(low, end);
  }
  return length;
}

ShadowSpan span_at(const std::array<Vec3, 3>& corners, double z) {
  ShadowSpan span{unbounded, -unbounded};
  for (int corner = 0; corner < 3; ++corner) {
    const Vec3 a = corners[corner];
    const Vec3 b = corners[(corner + 1) % 3];
    if ((a.z <= z) == (b.z <= z)) continue;
    const double y = a.y + (z - a.z) / (b.z - a.z) * (b.y - a.y);
    span = {std::min(span.first, y), std::max(span.second, y)};
  }
  return span;
}

/// The frame's z is as near to an axis of the grid as can be, so that a face along the stream stays one of
/// constant z.
class StreamFrame {
 public:
  explicit StreamFrame(Vec3 stream) : x_(stream) {
    int most_across = 2;
    for (const int axis : {1, 0})
      if (std::abs(stream[axis]) < std::abs(stream[most_across])) most_across = axis;
    z_[most_across] = 1;
    z_ = z_ - dot(z_, x_) * x_;
    z_ = z_ / norm(z_);
    y_ = cross(z_, x_);
  }

  Vec3 operator()(Vec3 point) const { return {dot(point, x_), dot(point, y_), dot(point, z_)}; }

  Box operator()(const Box& box) const {
    std::array<Vec3, 8> corners;
    for (unsigned corner = 0; corner < 8; ++corner) {
      Vec3 point;
      for (unsigned axis = 0; axis < 3; ++axis)
        point[int(axis)] = ((corner >> axis & 1U) != 0 ? box.max : box.min)[int(axis)];
      corners.at(corner) = (*this)(point);
    }
    return box_around(corners);
  }

 private:
  Vec3 x_, y_, z_;
};

}  // namespace

double frontal_area(const Shape& shape, const GridShape& on_grid, const Domain& domain, Vec3 stream) {
  const Box whole = on_grid.traits().bounds;
  Box inside = whole;
  for (int axis = 0; axis < 3; ++axis) {
    if (on_grid.traits().repeats[axis] || std::abs(stream[axis]) > 0.75) continue;
    inside.min[axis] = std::max(whole.min[axis], -0.5);
    inside.max[axis] = std::min(whole.max[axis], domain.cells[axis] - 0.5);
    if (inside.min[axis] > inside.max[axis]) return 0;
  }
  const StreamFrame frame(stream);
  const Box window = frame(inside);
  const Vec3 size = window.max - window.min;
  if (!(size.y > 0 && size.z >= 0)) return 0;
  const bool ball = std::holds_alternative<Sphere>(shape);
  const double radius = (whole.max.y - whole.min.y) / 2;
  if (ball && domain.dimensions == 2) return std::min(size.y, 2 * radius);
  if (ball && std::min(size.y, size.z) > 2 * radius - 1e-9) return std::numbers::pi * radius * radius;
  if (size.z == 0) return 0;

  const int lines = domain.dimensions == 2 ? 1 : int(std::clamp(16 * size.z, 32.0, 1024.0));
  const double pitch = size.z / lines;
  const auto z_of = [&](int line) { return window.min.z + (line + 0.5) * pitch; };
  const auto line_at = [&](double z) {
    return int(std::clamp((z - window.min.z) / pitch, 0.0, lines - 1.0));
  };
  std::vector<std::vector<ShadowSpan>> spans(lines);
  if (ball) {
    const Vec3 center = frame(0.5 * (whole.min + whole.max));
    for (int line = 0; line < lines; ++line) {
      const double half = std::sqrt(std::max(0.0, radius * radius - std::pow(z_of(line) - center.z, 2)));
      spans[line].emplace_back(center.y - half, center.y + half);
    }
  } else {
    const TriangleMesh mesh = on_grid.tessellate(0.5).mesh;
    for (const auto& [a, b, c] : mesh.triangles) {
      const std::array corners{frame(mesh.vertices[a]), frame(mesh.vertices[b]), frame(mesh.vertices[c])};
      const Box box = box_around(corners);
      for (int line = line_at(box.min.z); line <= line_at(box.max.z); ++line) {
        const ShadowSpan span = span_at(corners, z_of(line));
        if (span.first < span.second) spans[line].push_back(span);
      }
    }
  }
  double area = 0;
  for (std::vector<ShadowSpan>& line : spans)
    area += pitch * covered_length(line, window.min.y, window.max.y);
  return area;
}

}  // namespace ostro
