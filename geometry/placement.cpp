#include "geometry/placement.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "geometry/box_tree.hpp"

namespace ostro {
namespace {

Box box_around_cylinder(const Cylinder& cylinder) {
  const Vec3 along = (cylinder.to - cylinder.from) / norm(cylinder.to - cylinder.from);
  Vec3 rim;
  for (int axis = 0; axis < 3; ++axis) {
    rim[axis] = cylinder.radius * std::sqrt(std::max(0.0, 1 - along[axis] * along[axis]));
  }
  return box_around(
      std::array{cylinder.from - rim, cylinder.from + rim, cylinder.to - rim, cylinder.to + rim});
}

}  // namespace

void place(std::span<Vec3> points, const Placement& placement) {
  const double angle = std::fmod(placement.degrees, 360) * std::numbers::pi / 180;
  const bool right_angle = std::fmod(placement.degrees, 90) == 0;
  const double cosine = right_angle ? std::round(std::cos(angle)) : std::cos(angle);
  const double sine = right_angle ? std::round(std::sin(angle)) : std::sin(angle);
  const Vec3 axis = placement.axis / norm(placement.axis);
  for (Vec3& point : points) {
    point = placement.scale * point;
    if (angle != 0) {  // This is Rodrigues' formula.
      const Vec3 arm = point - placement.pivot;
      const Vec3 axial = dot(axis, arm) * axis;
      point = placement.pivot + (axial + cosine * (arm - axial) + sine * cross(axis, arm));
    }
    point += placement.translation;
  }
}

Box bounds_of(const Shape& shape, const Domain& domain) {
  const Box whole{domain.origin, domain.origin + domain.spacing * to_real(domain.cells)};
  Box bounds = whole;
  if (const auto* sphere = std::get_if<Sphere>(&shape)) {
    const Vec3 reach{sphere->radius, sphere->radius, sphere->radius};
    bounds = {sphere->center - reach, sphere->center + reach};
  } else if (const auto* box = std::get_if<Box>(&shape)) {
    bounds = box_around(std::array{box->min, box->max});
  } else if (const auto* cylinder = std::get_if<Cylinder>(&shape)) {
    bounds = box_around_cylinder(*cylinder);
  } else if (const auto* polygon = std::get_if<Polygon>(&shape)) {
    bounds = box_around(polygon->points);
    bounds.min.z = whole.min.z;
    bounds.max.z = whole.max.z;
  } else if (const auto* mesh = std::get_if<Mesh>(&shape)) {
    bounds = box_around(mesh->surface->vertices);
  }
  if (domain.dimensions == 2) bounds.min.z = bounds.max.z = 0;
  return bounds;
}

}  // namespace ostro
