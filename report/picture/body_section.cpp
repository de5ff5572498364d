#include "report/picture/body_section.hpp"

#include <numbers>
#include <span>

namespace ostro::picture {
namespace {

Vec3 unit_along(int axis) {
  Vec3 unit;
  unit[axis] = 1;
  return unit;
}

struct PlaneCutter {
  int dimensions, normal;
  double position, resolution;
  const SegmentSink& sink;

  /// Returns the corners of a polygon on the circle that has the two perpendicular radii.
  [[nodiscard]] std::vector<Vec3> ring_around(Vec3 center, Vec3 first, Vec3 second) const {
    int sides = 256;
    while (sides > 16 && 2 * std::numbers::pi * norm(first) < sides * resolution) sides /= 2;
    std::vector<Vec3> points(sides);
    for (int side = 0; side < sides; ++side) {
      const double angle = 2 * std::numbers::pi * side / sides;
      points[side] = center + std::cos(angle) * first + std::sin(angle) * second;
    }
    return points;
  }

  void outline(std::span<const Vec3> points) const {
    for (std::size_t at = 0; at < points.size(); ++at) sink(points[at], points[(at + 1) % points.size()]);
  }

  /// Calls `found` where the closed line through `corners` passes the plane.
  template <class Found>
  void pierce(std::span<const Vec3> corners, Found found) const {
    for (std::size_t at = 0; at < corners.size(); ++at) {
      const Vec3 from = corners[at], to = corners[(at + 1) % corners.size()];
      if ((from[normal] < position) != (to[normal] < position))
        found(from + (position - from[normal]) / (to[normal] - from[normal]) * (to - from));
    }
  }

  void convex_face(std::span<const Vec3> corners) const {
    std::array<Vec3, 2> ends;
    int count = 0;
    pierce(corners, [&](Vec3 point) { ends[count++ % 2] = point; });
    if (count > 0) sink(ends[0], ends[1]);
  }

  void operator()(const Sphere& sphere) const {
    const double height = dimensions == 2 ? 0 : position - sphere.center[normal];
    if (std::abs(height) >= sphere.radius) return;
    const double radius = std::sqrt(sphere.radius * sphere.radius - height * height);
    outline(ring_around(sphere.center, radius * unit_along((normal + 1) % 3),
                        radius * unit_along((normal + 2) % 3)));
  }

  void operator()(const Box& box) const {
    if (dimensions == 3 && (position < box.min[normal] || position > box.max[normal])) return;
    std::array corners{box.min, box.min, box.max, box.max};
    const int axis = (normal + 1) % 3;
    std::swap(corners[1][axis], corners[3][axis]);
    outline(corners);
  }

  void operator()(const Cylinder& cylinder) const {
    const Vec3 length = cylinder.to - cylinder.from, along = length / norm(length);
    const Vec3 aside = cross(along, unit_along(std::abs(along.x) < 0.7 ? 0 : 1));
    const Vec3 first = cylinder.radius / norm(aside) * aside, second = cross(along, first);
    const std::vector<Vec3> ring = ring_around(cylinder.from, first, second);
    for (std::size_t side = 0; side < ring.size(); ++side) {
      const Vec3 here = ring[side], next = ring[(side + 1) % ring.size()];
      convex_face(std::array{here, next, next + length, here + length});
    }
    convex_face(ring);
    convex_face(ring_around(cylinder.to, first, second));
  }

  void operator()(const Polygon& polygon) const {
    if (normal == 2) return outline(polygon.points);
    constexpr Vec3 far_up{0, 0, 1e9};
    pierce(polygon.points, [&](Vec3 point) { sink(point - far_up, point + far_up); });
  }

  void operator()(const Mesh& mesh) const {
    const std::vector<Vec3>& vertices = mesh.surface->vertices;
    for (const auto& [a, b, c] : mesh.surface->triangles)
      convex_face(std::array{vertices[a], vertices[b], vertices[c]});
  }

  void operator()(const Voxels& /*voxels*/) const {}
};

}  // namespace

void cut_shape(const Shape& shape, int dimensions, int normal, double position, double resolution,
               const SegmentSink& sink) {
  std::visit(PlaneCutter{dimensions, normal, position, resolution, sink}, shape);
}

}  // namespace ostro::picture
