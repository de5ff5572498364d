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
    const double depth = depth_in(thickness), height = dot(normal, start);
    std::vector<HalfSpace> bounds{{normal, height - depth}, {-normal, thickness - depth - height}};
    Vec3 point = start - depth * normal;
    Vec3 first = cross(std::abs(normal.z) < 0.9 ? Vec3{0, 0, 1} : Vec3{1, 0, 0}, normal);
    first = first / norm(first);
    // At a corner one face may hide another, so the search is repeated from the new place in other
    // directions.
    for (int search = 0; search < 2; ++search) {
      const Vec3 second = cross(normal, first);
      const std::array ways{first, -first, second, -second};
      for (const Vec3& way : std::span(ways).first(2 * std::size_t(dimensions_ - 1)))
        add_bound_toward(way, point, foot, bounds);
      if (bounds.size() == 2) break;
      point = settled(point, bounds);
      if (dimensions_ == 3) first = std::sqrt(0.5) * (first + second);
    }
    return point;
  }

 private:
  [[nodiscard]] double depth_in(double thickness) const {
    return std::min(depth_at_(thickness), thickness / 2);
  }

  [[nodiscard]] double thickness_at(Vec3 point, Vec3 normal) const {
    return solid_.way_out(point, -normal, thick_solid);
  }

  /// If the solid ends near by in this direction, as at an edge or a rim, adds the half-space that lies deep
  /// enough behind its end.
  void add_bound_toward(Vec3 way, Vec3 point, const SurfaceFoot& close_by,
                        std::vector<HalfSpace>& bounds) const {
    const Vec3 probe = point + 2 * deepest_ * way;
    const SurfaceFoot foot = solid_.nearest(probe, close_by);
    if (foot.distance < 0.01) return;
    const Vec3 out = (probe - foot.point) / foot.distance;
    if (dot(out, way) < 0.5) return;
    const bool is_sheet = solid_.is_on_sheet(foot);
    const auto add = [&](Vec3 normal) {
      const auto is_same = [&](const HalfSpace& bound) { return dot(bound.normal, normal) > 0.9999; };
      if (std::ranges::any_of(bounds, is_same)) return;
      // The ray starts at the marker, since from a rim it would run along the faces of a thin plate.
      const double width =
          dot(foot.point - point, normal) + (is_sheet ? thick_solid : thickness_at(point, normal));
      bounds.push_back({normal, dot(normal, foot.point) - depth_in(std::clamp(width, 0.0, thick_solid))});
    };
    // At an edge or a corner, each face that meets there takes its part of the direction.
    const Vec3 within = foot.point + 0.05 * (point - foot.point);
    Vec3 rest = out;
    for (int face = 0; face < dimensions_ && norm(rest) > 0.05; ++face) {
      rest = rest / norm(rest);
      const Vec3 ahead = solid_.normal_at(solid_.nearest(within + 0.1 * rest, foot));
      if (is_sheet || dot(ahead, rest) < 0.3) {
        if (face == 0) add(out);  // The rim of a sheet and the tip of a wedge have no face of their own.
        return;
      }
      add(ahead);
      rest = rest - dot(rest, ahead) * ahead;
    }
  }

  /// Moves the point until it lies in all the half-spaces, or midway between those that exclude each other.
  static Vec3 settled(Vec3 point, std::span<const HalfSpace> bounds) {
    for (int round = 0; round < 40; ++round) {
      Vec3 push;
      int pushing = 0;
      for (const HalfSpace& bound : bounds) {
        const double excess = bound.height(point);
        if (excess <= 0) continue;
        push += excess * bound.normal;
        ++pushing;
      }
      point = point - push / double(std::max(pushing, 2));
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
    for (SurfacePoint& point :
         std::span(points).subspan(index * batch, std::min(batch, points.size() - index * batch)))
      point.position = to_floats(retreat(to_doubles(point.position), to_doubles(point.normal)));
  });
  if (depth_at(thick_solid) == 0)
    std::ranges::copy(points_on_sharp_edges(solid, frame), std::back_inserter(points));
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
