#include "geometry/moving/shape_moments.hpp"

#include <numbers>

#include "geometry/moving/shell_union.hpp"

namespace ostro {
namespace {

/// The integrals of 1, r and r r over a volume or an area.
struct MomentSums {
  double size = 0;
  Vec3 first;
  std::array<Vec3, 3> second;

  void add(double weight, Vec3 point) {
    size += weight;
    first += weight * point;
    for (int row = 0; row < 3; ++row) second[row] += weight * point[row] * point;
  }
  /// Adds to the variance along a direction of unit length.
  void spread(double amount, Vec3 direction) {
    for (int row = 0; row < 3; ++row) second[row] += amount * direction[row] * direction;
  }
};

/// A shape in cells, about the middle of its bounds.
struct MeasuredShape {
  double volume = 0, area = 0;
  MomentSums sums;
};

constexpr std::array<Vec3, 3> coordinate_axes{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};

MeasuredShape measure_sphere(double radius, int dimensions) {
  const double disc = std::numbers::pi * radius * radius,
               volume = dimensions == 2 ? disc : 4 * disc * radius / 3;
  MeasuredShape shape{volume, dimensions * volume / radius, {1}};
  for (int axis = 0; axis < dimensions; ++axis)
    shape.sums.spread(radius * radius / (dimensions + 2), coordinate_axes[axis]);
  return shape;
}

MeasuredShape measure_cylinder(const Cylinder& cylinder, const OwnFrame& frame) {
  const Vec3 along = cylinder.to - cylinder.from, axis = along / norm(along);
  const bool is_endless = frame.period != Vec3{};
  const double length = is_endless ? norm(frame.period) : norm(along) / frame.spacing;
  const double radius = cylinder.radius / frame.spacing, disc = std::numbers::pi * radius * radius;
  MeasuredShape shape{
      disc * length, 2 * std::numbers::pi * radius * length + (is_endless ? 0 : 2 * disc), {1}};
  for (const Vec3& direction : coordinate_axes) shape.sums.spread(radius * radius / 4, direction);
  shape.sums.spread(length * length / 12 - radius * radius / 4, axis);
  return shape;
}

MeasuredShape measure_box(const OwnFrame& frame) {
  Vec3 sides = frame.bounds.max - frame.bounds.min;
  if (frame.dimensions == 2) sides.z = 1;
  MeasuredShape shape{sides.x * sides.y * sides.z, 0, {1}};
  for (int axis = 0; axis < frame.dimensions; ++axis) {
    if (frame.period[axis] == 0) shape.area += 2 * sides[(axis + 1) % 3] * sides[(axis + 2) % 3];
    shape.sums.spread(sides[axis] * sides[axis] / 12, coordinate_axes[axis]);
  }
  return shape;
}

/// By the divergence theorem, the solid is a signed sum of columns from a plane to its faces. The columns run
/// along an axis on which it has ends.
MeasuredShape measure_facets(const Shape& facets, const Domain& domain, OwnFrame frame, Vec3 middle) {
  int axis = 0;
  while (axis < frame.dimensions && std::isfinite(frame.limits.min[axis])) ++axis;
  if (axis == frame.dimensions) {
    axis = 0;
    frame.limits.min.x = -unbounded;
    frame.limits.max.x = unbounded;
  }
  MomentSums solid, surface;
  for (const WettedFace& face : ShellUnion(facets, false, domain, frame).wetted_faces()) {
    const auto [a, b, c] = face.corners;
    const double area = norm(cross(b - a, c - a)) / 2;
    const auto add = [&](double share, Vec3 point) {
      point = point - middle;
      if (frame.dimensions == 2) point.z = 0;
      surface.add((face.is_sheet && !face.is_doubled ? 2 : 1) * share * area, point);
      if (face.is_sheet) return;
      const double height = point[axis], column = share * area * face.normal[axis] * height;
      point[axis] = height / 2;
      solid.add(column, point);
      solid.spread(column * height * height / 12, coordinate_axes[axis]);
    };
    // This rule is exact for cubic polynomials.
    add(27.0 / 60, (a + b + c) / 3.0);
    for (int corner = 0; corner < 3; ++corner) {
      add(3.0 / 60, face.corners[corner]);
      add(8.0 / 60, 0.5 * (face.corners[corner] + face.corners[(corner + 1) % 3]));
    }
  }
  if (solid.size > 1e-9 * surface.size) return {solid.size, surface.size, solid};
  return {0, surface.size, surface.size > 0 ? surface : MomentSums{1}};
}

}  // namespace

ShapeMoments shape_moments(const Body& body, const Domain& domain) {
  const OwnFrame frame = frame_of_one_period(body, domain);
  const Vec3 middle = 0.5 * (frame.bounds.min + frame.bounds.max);
  const auto* sphere = std::get_if<Sphere>(&body.shape);
  const auto* cylinder = std::get_if<Cylinder>(&body.shape);
  const double cell = domain.spacing;
  const auto [volume, area, sums] =
      sphere != nullptr                         ? measure_sphere(sphere->radius / cell, domain.dimensions)
      : cylinder != nullptr                     ? measure_cylinder(*cylinder, frame)
      : std::holds_alternative<Box>(body.shape) ? measure_box(frame)
                                                : measure_facets(body.shape, domain, frame, middle);
  const Vec3 mean = sums.first / sums.size;
  const double face = std::pow(cell, domain.dimensions - 1);
  ShapeMoments moments{volume * face * cell, area * face, body.center + cell * (middle + mean)};
  if (domain.dimensions == 2) moments.centroid.z = 0;
  double trace = 0;
  for (int row = 0; row < 3; ++row) {
    moments.inertia[row] = -cell * cell * (sums.second[row] / sums.size - mean[row] * mean);
    trace -= moments.inertia[row][row];
  }
  for (int row = 0; row < 3; ++row) moments.inertia[row][row] += trace;
  return moments;
}

}  // namespace ostro
