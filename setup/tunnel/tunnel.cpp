#include "setup/tunnel/tunnel.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "geometry/frontal_area.hpp"
#include "geometry/placement.hpp"
#include "setup/estimate/flow_estimate.hpp"
#include "setup/estimate/prescribed.hpp"
#include "setup/friction_laws.hpp"

namespace ostro {
namespace {

double spread_along(std::span<const Vec3> points, Vec3 direction) {
  double low = unbounded, high = -unbounded;
  for (const Vec3 point : points) {
    low = std::min(low, dot(point, direction));
    high = std::max(high, dot(point, direction));
  }
  return high - low;
}

double box_extent_along(const Box& box, Vec3 direction) {
  double extent = 0;
  for (int axis = 0; axis < 3; ++axis) extent += std::abs(direction[axis]) * (box.max[axis] - box.min[axis]);
  return extent;
}

double shape_extent_along(const Shape& shape, const Box& bounds, Vec3 direction) {
  double extent = unbounded;
  if (const auto* ball = std::get_if<Sphere>(&shape)) extent = 2 * ball->radius;
  if (const auto* rod = std::get_if<Cylinder>(&shape)) {
    const Vec3 axis = rod->to - rod->from;
    extent = std::abs(dot(axis, direction)) + 2 * rod->radius * norm(cross(axis, direction)) / norm(axis);
  }
  if (const auto* polygon = std::get_if<Polygon>(&shape)) extent = spread_along(polygon->points, direction);
  if (const auto* mesh = std::get_if<Mesh>(&shape)) extent = spread_along(mesh->surface->vertices, direction);
  // The bounds leave out what lies under the ground.
  return std::min(extent, box_extent_along(bounds, direction));
}

double wetted_area(const Shape& shape, const Box& bounds) {
  if (const auto* ball = std::get_if<Sphere>(&shape))
    return 4 * std::numbers::pi * ball->radius * ball->radius;
  const Vec3 size = bounds.max - bounds.min;
  const double of_bounds = 2 * (size.x * size.y + size.y * size.z + size.z * size.x);
  if (const auto* rod = std::get_if<Cylinder>(&shape))
    return std::min(of_bounds,
                    2 * std::numbers::pi * rod->radius * (rod->radius + norm(rod->to - rod->from)));
  const auto* mesh = std::get_if<Mesh>(&shape);
  if (mesh == nullptr) return of_bounds;
  const std::vector<Vec3>& at = mesh->surface->vertices;
  double area = 0;
  for (const auto& [a, b, c] : mesh->surface->triangles)
    area += norm(cross(at[b] - at[a], at[c] - at[a])) / 2;
  // A mesh may have parts within it that no fluid wets.
  return std::min(area, 2 * of_bounds);
}

/// The chord of a slender outline that lies within 45 degrees of the stream, however the case has turned it.
std::optional<double> chord_of(const Polygon& outline, Vec3 stream) {
  const auto farthest_from = [&](Vec3 from) {
    return std::ranges::max(outline.points, {}, [&](Vec3 point) { return norm(point - from); });
  };
  const Vec3 end = farthest_from(outline.points.front()), chord = farthest_from(end) - end;
  const Vec3 along = chord / norm(chord);
  const bool is_aerofoil = 3 * spread_along(outline.points, cross({0, 0, 1}, along)) < norm(chord) &&
                           std::abs(dot(along, stream)) > std::numbers::sqrt2 / 2;
  return is_aerofoil ? std::optional(norm(chord)) : std::nullopt;
}

template <class Extent>
void take_extents(ModelSize& size, const Tunnel& tunnel, const Extent& extent_along) {
  size.length = extent_along(tunnel.axis);
  if (tunnel.is_planar()) {
    const Vec3 across = cross({0, 0, 1}, tunnel.axis);
    size.width = extent_along(across / norm(across));
    size.breadth = 1;
    return;
  }
  const double height = extent_along(tunnel.up), side = extent_along(cross(tunnel.up, tunnel.axis));
  size.width = std::min(height, side);
  size.breadth = std::max(height, side);
}

}  // namespace

Vec3 Tunnel::stream() const { return std::cos(angle_of_attack) * axis + std::sin(angle_of_attack) * up; }
Vec3 Tunnel::lift() const { return std::cos(angle_of_attack) * up - std::sin(angle_of_attack) * axis; }
double Tunnel::layer_thinning() const { return std::max(std::cbrt(prandtl), 1.0); }

double ModelSize::layer_length() const { return std::max({length, width, reference_length}); }
double ModelSize::wake_width() const { return std::max(width, length / 8); }
double ModelSize::frontal_width(const Tunnel& tunnel) const {
  return std::max(width, length * std::abs(std::sin(tunnel.angle_of_attack)));
}
double ModelSize::reynolds(const Tunnel& tunnel) const {
  return (own_speed > 0 ? std::hypot(tunnel.speed, own_speed) : tunnel.speed) * layer_length() /
         tunnel.viscosity;
}

WakeRegime ModelSize::regime(const Tunnel& tunnel) const {
  // The picks of the numerics judge by two digits too.
  if (!moves && round_to_digits(reynolds(tunnel), 2) > transition_reynolds)
    return WakeRegime::turbulent_layer;
  return reynolds(tunnel) > laminar_reynolds ? WakeRegime::turbulent_wake : WakeRegime::laminar;
}

ModelSize measure_model(const Shape& shape, const Tunnel& tunnel) {
  ModelSize size{bounds_of(shape, {.dimensions = tunnel.dimensions, .spacing = tunnel.span.value_or(1)})};
  Box& bounds = size.bounds;
  if (tunnel.span && bounds.max.z - bounds.min.z > *tunnel.span) {
    bounds.min.z = (bounds.min.z + bounds.max.z - *tunnel.span) / 2;
    bounds.max.z = bounds.min.z + *tunnel.span;
  }
  if (const std::optional<TunnelGround>& ground = tunnel.ground)
    bounds.min[ground->axis] = std::max(bounds.min[ground->axis], ground->height);
  take_extents(size, tunnel, [&](Vec3 direction) { return shape_extent_along(shape, bounds, direction); });
  size.surface = tunnel.dimensions == 3 ? wetted_area(shape, bounds) : 0;

  // A plate across the stream is known by its width, as a stubby box is.
  const bool goes_by_width =
      size.length < (std::holds_alternative<Box>(shape) ? 4 * size.width : size.width / 4);
  size.reference_length = goes_by_width ? size.width : size.length;
  if (const auto* ball = std::get_if<Sphere>(&shape)) size.reference_length = 2 * ball->radius;
  if (const auto* rod = std::get_if<Cylinder>(&shape)) size.reference_length = 2 * rod->radius;
  if (const auto* outline = std::get_if<Polygon>(&shape))
    size.reference_length = chord_of(*outline, tunnel.axis).value_or(size.reference_length);
  return size;
}

ModelSize joint_size(const std::vector<ModelSize>& models, const Tunnel& tunnel) {
  ModelSize all = models.front();
  if (models.size() == 1) return all;
  for (const ModelSize& model : models) all.bounds = joined(all.bounds, model.bounds);
  take_extents(all, tunnel, [&](Vec3 direction) { return box_extent_along(all.bounds, direction); });
  return all;
}

std::size_t largest_model(const std::vector<ModelSize>& models) {
  const auto wake_section = [](const ModelSize& model) { return model.wake_width() * model.breadth; };
  return std::size_t(std::ranges::max_element(models, {}, wake_section) - models.begin());
}

double planform_area(const Shape& shape, const ModelSize& size, const Tunnel& tunnel) {
  constexpr int cells = 256;
  Domain around{3, {cells, cells, cells}, size.bounds.min, longest_side(size.bounds) / cells};
  const Body body{.shape = shape};
  return frontal_area(shape, *make_grid_shape(body, around, {}), around, tunnel.up) * around.spacing *
         around.spacing;
}

}  // namespace ostro
