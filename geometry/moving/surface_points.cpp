#include "geometry/moving/surface_points.hpp"

#include "geometry/convex_polygon.hpp"
#include "geometry/moving/face_cover.hpp"
#include "geometry/moving/round_points.hpp"
#include "geometry/parallel_for.hpp"

namespace ostro {
namespace {

/// Moves points of a faceted surface into the solid.
class MarkerRetreat {
 public:
  MarkerRetreat(const FacetedSolid& solid, int dimensions, const MarkerDepth& depth_at)
      : solid_(solid), dimensions_(dimensions), depth_at_(depth_at), deepest_(depth_at(thick_solid)) {}

  Vec3 operator()(Vec3 centroid, Vec3 normal) const {
    const SurfaceFoot foot = solid_.nearest(centroid);
    if (deepest_ == 0) return foot.point;
    // The centroid of a curved patch lies off the surface.
    const Vec3 start = centroid + dot(foot.point - centroid, normal) * normal;
    const double thickness = solid_.is_on_sheet(foot) ? 0 : thickness_at(start, normal);
    const Vec3 inside = start - std::min(depth_at_(thickness), thickness / 2) * normal;
    std::vector<HalfSpace> bounds = bounds_beside(inside, normal, foot);
    if (bounds.empty()) return inside;
    bounds.push_back({normal, dot(normal, inside)});
    return settled(inside, bounds);
  }

 private:
  [[nodiscard]] double thickness_at(Vec3 point, Vec3 normal) const {
    return solid_.way_out(point, -normal, thick_solid);
  }

  /// Looks along the surface for places where the solid ends, as at an edge or a rim. Returns the half-spaces
  /// that lie deep enough behind them.
  [[nodiscard]] std::vector<HalfSpace> bounds_beside(Vec3 inside, Vec3 normal, SurfaceFoot foot) const {
    Vec3 first = cross(std::abs(normal.z) < 0.9 ? Vec3{0, 0, 1} : Vec3{1, 0, 0}, normal);
    first = first / norm(first);
    const Vec3 second = cross(normal, first);
    const std::array ways{first, -first, second, -second};
    std::vector<HalfSpace> bounds;
    for (const Vec3& way : std::span(ways).first(2 * std::size_t(dimensions_ - 1))) {
      const Vec3 probe = inside + 2 * deepest_ * way;
      foot = solid_.nearest(probe, foot);
      if (foot.distance < 0.01) continue;
      const Vec3 out = (probe - foot.point) / foot.distance;
      const auto is_known = [&](const HalfSpace& bound) { return dot(bound.normal, out) > 0.95; };
      if (dot(out, way) < 0.5 || std::ranges::any_of(bounds, is_known)) continue;
      // The ray starts abreast of the marker, since along a thin plate it would find the plate's faces.
      const double gap = dot(foot.point - inside, out);
      const double width = gap + (solid_.is_on_sheet(foot) ? thick_solid : thickness_at(inside, out));
      const double depth = depth_at_(std::min(width, thick_solid));
      bounds.push_back({out, dot(out, foot.point) - (width < 2 * depth && is_abreast(foot, out) ? width / 2 : depth)});
    }
    return bounds;
  }

  /// Tells whether the direction is the face's own, and not that of an edge.
  [[nodiscard]] bool is_abreast(const SurfaceFoot& foot, Vec3 out) const {
    return dot(solid_.normal_at(foot), out) > 0.95;
  }

  /// Moves the point until it lies in all the half-spaces, or midway between those that exclude each other.
  static Vec3 settled(Vec3 point, std::span<const HalfSpace> bounds) {
    for (int round = 0; round < 24; ++round) {
      Vec3 push;
      for (const HalfSpace& bound : bounds) push += std::max(0.0, bound.height(point)) * bound.normal;
      point = point - 0.5 * push;
    }
    return point;
  }

  const FacetedSolid& solid_;
  int dimensions_;
  const MarkerDepth& depth_at_;
  double deepest_;
};

std::vector<SurfacePoint> points_on_facets(const Body& body, const Domain& domain, const OwnFrame& frame,
                                           const MarkerDepth& depth_at) {
  const FacetedSolid solid(body, domain, frame);
  std::vector<SurfacePoint> points = cover_faces(solid.faces(), domain.dimensions);
  const MarkerRetreat retreat(solid, domain.dimensions, depth_at);
  constexpr std::size_t batch = 1024;
  parallel_for(int((points.size() + batch - 1) / batch), [&](int index) {
    for (SurfacePoint& point : std::span(points).subspan(index * batch, std::min(batch, points.size() - index * batch)))
      point.position = to_floats(retreat(to_doubles(point.position), to_doubles(point.normal)));
  });
  if (depth_at(thick_solid) == 0) std::ranges::copy(points_on_sharp_edges(solid, frame), std::back_inserter(points));
  std::ranges::stable_sort(points, comes_before, [](const SurfacePoint& point) {
    const Float3 tile = point.position / 8.0F;
    return Int3{int(std::floor(tile.x)), int(std::floor(tile.y)), int(std::floor(tile.z))};
  });
  return points;
}

}  // namespace

std::vector<SurfacePoint> surface_points(const Body& body, const Domain& domain, double spacing,
                                         const DistanceField& field, const MarkerDepth& depth_at) {
  const OwnFrame frame = own_frame(body, domain, spacing);
  if (std::holds_alternative<Sphere>(body.shape)) return points_on_sphere(field.layout, depth_at);
  if (std::holds_alternative<Cylinder>(body.shape)) return points_on_cylinder(field.layout, frame, depth_at);
  return points_on_facets(body, domain, frame, depth_at);
}

}  // namespace ostro
