#include "geometry/moving/round_points.hpp"

#include <numbers>

#include "geometry/cell_points.hpp"

namespace ostro {
namespace {

/// Returns the radius of the points for a surface of this radius.
double retreated_radius(double radius, bool fluid_inside, const MarkerDepth& depth_at) {
  if (fluid_inside) return radius + depth_at(thick_solid);
  return std::max(0.0, radius - depth_at(std::min(2 * radius, thick_solid)));
}

/// Returns directions round an axis, which are at most a cell apart at the radius.
std::vector<Vec3> spokes_round(Vec3 axis, double radius) {
  Vec3 first = cross(std::abs(axis.x) < 0.9 ? Vec3{1, 0, 0} : Vec3{0, 1, 0}, axis);
  first = first / norm(first);
  const int count = 4 * int(std::max(1.0, std::ceil(std::numbers::pi / 2 * radius)));
  std::vector<Vec3> spokes;
  for (int spoke = 0; spoke < count; ++spoke) {
    const double angle = 2 * std::numbers::pi * (spoke + 0.5) / count;
    spokes.push_back(std::cos(angle) * first + std::sin(angle) * cross(axis, first));
  }
  return spokes;
}

/// The solid angle of the rectangle from (0, 0) to (u, v), in a plane at a distance of 1.
double solid_angle_to(double u, double v) { return std::atan(u * v / std::sqrt(1 + u * u + v * v)); }

}  // namespace

// The sphere is the image of a cube whose faces are cut at equal angles.
std::vector<SurfacePoint> points_on_sphere(const DistanceTable& sphere, const MarkerDepth& depth_at) {
  const double radius = sphere.ball_radius, placed = retreated_radius(radius, sphere.is_complement, depth_at);
  std::vector<SurfacePoint> points;
  const auto add = [&](Vec3 out, double area) {
    points.push_back({sphere.ball_center + to_floats(placed * out),
                      to_floats(sphere.is_complement ? -out : out), float(area)});
  };
  if (sphere.is_planar) {
    const std::vector<Vec3> spokes = spokes_round({0, 0, 1}, std::max(radius, placed));
    for (const Vec3& out : spokes) add(out, 2 * std::numbers::pi * radius / double(spokes.size()));
    return points;
  }
  const int parts = int(std::ceil(std::numbers::pi / 2 * std::max(radius, placed)));
  const auto tangent = [&](double place) { return std::tan(std::numbers::pi / 2 * (place / parts - 0.5)); };
  for_each_cell({{}, {parts, parts, 6}}, [&](Int3 patch) {
    const int axis = patch.z / 2;
    Vec3 out;
    out[axis] = patch.z % 2 == 0 ? -1 : 1;
    out[(axis + 1) % 3] = tangent(patch.x + 0.5);
    out[(axis + 2) % 3] = tangent(patch.y + 0.5);
    const auto up_to = [&](int x, int y) {
      return solid_angle_to(tangent(patch.x + x), tangent(patch.y + y));
    };
    add(out / norm(out), radius * radius * (up_to(1, 1) - up_to(0, 1) - up_to(1, 0) + up_to(0, 0)));
  });
  return points;
}

std::vector<SurfacePoint> points_on_cylinder(const DistanceTable& cylinder, const OwnFrame& frame,
                                             const MarkerDepth& depth_at) {
  const bool is_hollow = cylinder.is_complement;
  const Vec3 axis = to_doubles(cylinder.axis), center = to_doubles(cylinder.origin);
  const double radius = cylinder.half_size.x, half_length = cylinder.half_size.y;
  const double placed_radius = retreated_radius(radius, is_hollow, depth_at),
               placed_end = retreated_radius(half_length, is_hollow, depth_at);
  std::vector<SurfacePoint> points;
  const auto add_ring = [&](double height, double ring_radius, double outward, double along, double area) {
    const std::vector<Vec3> spokes =
        spokes_round(axis, outward > 0 ? std::max(radius, placed_radius) : ring_radius);
    const Vec3 middle = center + std::clamp(height, -placed_end, placed_end) * axis;
    for (const Vec3& out : spokes) {
      points.push_back({to_floats(middle + std::min(ring_radius, placed_radius) * out),
                        to_floats((is_hollow ? -1.0 : 1.0) * (outward * out + along * axis)),
                        float(area / double(spokes.size()))});
    }
  };

  std::array<double, 2> ends{};  // These are the heights at which the side ends, at a cap or a limit.
  for (const int side : {-1, 1}) {
    Vec3 end = center + side * half_length * axis;
    const bool has_cap = touch(frame.limits, {end, end});
    for (int along = 0; along < 3; ++along)
      end[along] = std::clamp(end[along], frame.limits.min[along], frame.limits.max[along]);
    ends[(side + 1) / 2] = dot(end - center, axis);
    if (!has_cap) continue;
    const int rings = int(std::ceil(radius));
    const double width = radius / rings;
    for (int ring = 0; ring < rings; ++ring) {
      const double middle = (ring + 0.5) * width;
      add_ring(side * placed_end, middle, 0, side, 2 * std::numbers::pi * middle * width);
    }
    if (depth_at(thick_solid) == 0 && !is_hollow)
      add_ring(side * half_length, radius, std::sqrt(0.5), side * std::sqrt(0.5), 0);
  }
  const int rings = int(std::max(1.0, std::ceil(ends[1] - ends[0] - 1e-3)));
  const double width = (ends[1] - ends[0]) / rings;
  for (int ring = 0; ring < rings; ++ring)
    add_ring(ends[0] + (ring + 0.5) * width, placed_radius, 1, 0, 2 * std::numbers::pi * radius * width);
  return points;
}

}  // namespace ostro
