#include "geometry/sharp_edges.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <map>
#include <numeric>

#include "geometry/placement.hpp"

namespace ostro {
namespace {

/// Sorts a surface's shadow by the direction that each facet faces, in steps of some four degrees.
class ShadowByNormal {
 public:
  explicit ShadowByNormal(Vec3 stream) : stream_(stream) {}

  /// `area` is along the facet's normal, either way round.
  void add(Vec3 area) {
    const double shadow = dot(area, stream_);
    if (shadow == 0) return;
    const Vec3 steps = std::copysign(16, shadow) / norm(area) * area;
    shadows_[{std::lround(steps.x), std::lround(steps.y), std::lround(steps.z)}] += std::abs(shadow);
  }

  [[nodiscard]] bool has_few_flat_faces() const {
    std::vector<double> shadows;
    shadows.reserve(shadows_.size());
    for (const auto& entry : shadows_) shadows.push_back(entry.second);
    std::ranges::sort(shadows, std::greater());
    const auto few = shadows.begin() + std::min<std::ptrdiff_t>(8, std::ssize(shadows));
    return std::accumulate(shadows.begin(), few, 0.0) >
           0.9 * std::accumulate(shadows.begin(), shadows.end(), 0.0);
  }

 private:
  Vec3 stream_;
  std::map<std::array<long, 3>, double> shadows_;
};

bool has_sharp_edges(const Shape& shape, Vec3 stream) {
  if (const auto* rod = std::get_if<Cylinder>(&shape))
    return std::abs(dot(rod->to - rod->from, stream)) > 0.98 * norm(rod->to - rod->from);
  ShadowByNormal shadow(stream);
  if (const auto* polygon = std::get_if<Polygon>(&shape)) {
    const std::vector<Vec3>& points = polygon->points;
    for (std::size_t point = 0; point < points.size(); ++point)
      shadow.add(cross(points[(point + 1) % points.size()] - points[point], {0, 0, 1}));
  } else if (const auto* mesh = std::get_if<Mesh>(&shape)) {
    const std::vector<Vec3>& corners = mesh->surface->vertices;
    for (const auto& [a, b, c] : mesh->surface->triangles)
      shadow.add(cross(corners[b] - corners[a], corners[c] - corners[a]));
  }
  return std::holds_alternative<Box>(shape) || shadow.has_few_flat_faces();
}

}  // namespace

bool is_sharp_and_bluff(const Shape& shape, const Domain& domain, Vec3 stream) {
  const Box bounds = bounds_of(shape, domain);
  const Vec3 size = bounds.max - bounds.min;
  double length = 0, width = HUGE_VAL;
  for (int axis = 0; axis < domain.dimensions; ++axis) {
    length += std::abs(stream[axis]) * size[axis];
    if (std::abs(stream[axis]) < 0.75) width = std::min(width, size[axis]);
  }
  // On a longer body the flow attaches again, and friction counts.
  return length <= 3 * width && has_sharp_edges(shape, stream);
}

}  // namespace ostro
