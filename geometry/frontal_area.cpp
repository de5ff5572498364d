// The midpoint rule over lines of constant z. On each the shadow is an exact union of intervals.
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

}  // namespace

double frontal_area(const Shape& shape, const GridShape& on_grid, const Domain& domain) {
  const Box whole = on_grid.traits().bounds;
  Box window = whole;
  for (int axis = 1; axis < 3; ++axis) {
    if (on_grid.traits().repeats[axis]) continue;
    window.min[axis] = std::max(whole.min[axis], -0.5);
    window.max[axis] = std::min(whole.max[axis], domain.cells[axis] - 0.5);
  }
  const Vec3 size = window.max - window.min;
  if (!(size.y > 0 && size.z >= 0)) return 0;
  const bool ball = std::holds_alternative<Sphere>(shape);
  const double radius = (whole.max.y - whole.min.y) / 2;
  if (ball && domain.dimensions == 2) return size.y;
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
    const Vec3 center = 0.5 * (whole.min + whole.max);
    for (int line = 0; line < lines; ++line) {
      const double half = std::sqrt(std::max(0.0, radius * radius - std::pow(z_of(line) - center.z, 2)));
      spans[line].emplace_back(center.y - half, center.y + half);
    }
  } else {
    const TriangleMesh mesh = on_grid.tessellate(0.5).mesh;
    for (const auto& [a, b, c] : mesh.triangles) {
      const std::array corners{mesh.vertices[a], mesh.vertices[b], mesh.vertices[c]};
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
