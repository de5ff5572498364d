#include "setup/motion/outline.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "geometry/box_tree.hpp"
#include "geometry/placement.hpp"

namespace ostro {
namespace {

/// With so many points on a rim, or directions on a sphere, a reach is right to one or two per cent.
constexpr int outline_rim_points = 32, outline_directions = 192;

std::vector<Vec3> rims_of(const Cylinder& rod) {
  const Vec3 axis = (rod.to - rod.from) / norm(rod.to - rod.from);
  Vec3 side = cross(axis, std::abs(axis.x) < 0.5 ? Vec3{1, 0, 0} : Vec3{0, 1, 0});
  side = rod.radius / norm(side) * side;
  std::vector<Vec3> points;
  for (int number = 0; number < outline_rim_points; ++number) {
    const Vec3 arm = Rotation::by(2 * std::numbers::pi * number / outline_rim_points * axis)(side);
    points.insert(points.end(), {rod.from + arm, rod.to + arm});
  }
  return points;
}

/// The shape is the hull of these points, or lies within it. A sphere gives its centre.
std::vector<Vec3> hull_points_of(const Shape& shape, const Domain& domain) {
  const Box box = bounds_of(shape, domain);
  std::vector<Vec3> points;
  if (const auto* ball = std::get_if<Sphere>(&shape)) {
    points = {ball->center};
  } else if (const auto* rod = std::get_if<Cylinder>(&shape)) {
    points = rims_of(*rod);
  } else if (const auto* mesh = std::get_if<Mesh>(&shape)) {
    points = mesh->surface->vertices;
  } else if (const auto* polygon = std::get_if<Polygon>(&shape)) {
    for (const Vec3 point : polygon->points)
      points.insert(points.end(), {{point.x, point.y, box.min.z}, {point.x, point.y, box.max.z}});
  } else {
    for_each_cell({{}, {2, 2, 2}}, [&](Int3 corner) {
      Vec3& point = points.emplace_back();
      for (int axis = 0; axis < 3; ++axis) point[axis] = (corner[axis] == 0 ? box.min : box.max)[axis];
    });
  }
  for (Vec3& point : points) point.z = domain.dimensions == 2 ? 0 : point.z;
  return points;
}

/// Keeps the farthest point along each of a spread of directions, among which are the axes.
std::vector<Vec3> outermost_of(const std::vector<Vec3>& points) {
  if (points.size() <= outline_directions) return points;
  std::vector<Vec3> kept;
  const auto keep = [&](Vec3 direction) {
    const auto [low, high] =
        std::ranges::minmax(points, {}, [&](Vec3 point) { return dot(point, direction); });
    kept.insert(kept.end(), {low, high});
  };
  for (const Vec3 axis : {Vec3{1, 0, 0}, Vec3{0, 1, 0}, Vec3{0, 0, 1}}) keep(axis);
  for (int number = 0; 2 * number < outline_directions; ++number) {
    const double z = 2.0 * number / outline_directions, rim = std::sqrt(1 - z * z);
    const double angle = 2 * std::numbers::pi * std::numbers::phi * number;
    keep({rim * std::cos(angle), rim * std::sin(angle), z});
  }
  return kept;
}

double ball_radius_of(const Shape& shape) {
  const auto* ball = std::get_if<Sphere>(&shape);
  return ball != nullptr ? ball->radius : 0;
}

}  // namespace

BodyOutline::BodyOutline(const Body& body, const Domain& domain)
    : body_(body),
      dimensions_(domain.dimensions),
      points_(outermost_of(hull_points_of(body.shape, domain))),
      radius_(ball_radius_of(body.shape)) {
  for (Vec3& point : points_) point = point - body.center;
}

double BodyOutline::fastest_point(const BodyState& state) const {
  if (state.spin == Vec3{}) return norm(state.velocity);
  const Rotation back = state.rotation.inverse();
  const Vec3 velocity = back(state.velocity), spin = back(state.spin);
  double fastest = 0;
  for (const Vec3 point : points_) fastest = std::max(fastest, norm(velocity + cross(spin, point)));
  return fastest;
}

double BodyOutline::surface_speed(const BodyState& state) const {
  return fastest_point(state) + radius_ * norm(state.spin);
}

double BodyOutline::crossing_speed(const BodyState& state) const {
  if (const auto* rod = std::get_if<Cylinder>(&body_.shape)) {
    const Vec3 axis = state.rotation(rod->to - rod->from);
    if (norm(cross(axis, state.spin)) <= 1e-9 * norm(axis) * norm(state.spin))
      return norm(state.velocity_at(state.rotation(rod->from - body_.center)));
  }
  return fastest_point(state);
}

Box BodyOutline::bounds(const BodyState& state) const {
  const Vec3 first = state.to_domain(points_.front());
  Box box{first, first};
  for (const Vec3 own : points_) {
    const Vec3 point = state.to_domain(own);
    box = joined(box, {point, point});
  }
  box = grown(box, radius_);
  if (dimensions_ == 2) box.min.z = box.max.z = 0;
  return box;
}

double BodyOutline::reach() const {
  return norm(std::ranges::max(points_, {}, [](Vec3 point) { return norm(point); })) + radius_;
}

double swept_diameter(const Body& body, const Domain& domain, Vec3 axis) {
  double arm = 0;
  for (const Vec3 point : hull_points_of(body.shape, domain))
    arm = std::max(arm, norm(cross(axis, point - body.center)));
  return 2 * (arm / norm(axis) + ball_radius_of(body.shape));
}

double rough_shadow(const Body& body, const Domain& domain, int axis) {
  const Box bounds = bounds_of(body.shape, domain), whole = bounds_of(Voxels{}, domain);
  double area = 1;
  for (int across = 0; across < domain.dimensions; ++across) {
    if (across == axis) continue;
    const double side = bounds.max[across] - bounds.min[across];
    area *= std::max(std::min(side, whole.max[across] - whole.min[across]), domain.spacing);
  }
  if (domain.dimensions == 2) return area;
  const auto* rod = std::get_if<Cylinder>(&body.shape);
  if (std::holds_alternative<Sphere>(body.shape) ||
      (rod != nullptr && leading_axis(rod->to - rod->from) == axis))
    return std::numbers::pi / 4 * area;
  const auto* mesh = std::get_if<Mesh>(&body.shape);
  if (mesh == nullptr) return area;
  // A closed surface without folds covers its shadow twice.
  const std::vector<Vec3>& at = mesh->surface->vertices;
  double covered = 0;
  for (const auto& [a, b, c] : mesh->surface->triangles)
    covered += std::abs(cross(at[b] - at[a], at[c] - at[a])[axis]) / 2;
  return std::clamp(covered / (mesh->is_thin_wall ? 1 : 2), area / 100, area);
}

int leading_axis(Vec3 vector) {
  return std::ranges::max({0, 1, 2}, {}, [&](int axis) { return std::abs(vector[axis]); });
}

}  // namespace ostro
