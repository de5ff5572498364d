#include "geometry/moving/moved_shape.hpp"

#include <cmath>

#include "geometry/placement.hpp"

namespace ostro {
namespace {

Shape faceted_box(const Box& box, int dimensions) {
  const auto& [low, high] = box;
  if (dimensions == 2)
    return Polygon{{{low.x, low.y, 0}, {high.x, low.y, 0}, {high.x, high.y, 0}, {low.x, high.y, 0}}};
  TriangleMesh mesh;
  for (int corner = 0; corner < 8; ++corner)
    mesh.vertices.push_back({((corner & 1) != 0 ? high : low).x, ((corner & 2) != 0 ? high : low).y,
                             ((corner & 4) != 0 ? high : low).z});
  for (int axis = 0; axis < 3; ++axis) {
    const int side = 1 << axis, a = 1 << (axis + 1) % 3, b = 1 << (axis + 2) % 3;
    mesh.triangles.insert(mesh.triangles.end(),
                          {{0, b, a + b}, {0, a + b, a}, {side, side + a, 7}, {side, 7, side + b}});
  }
  return Mesh{std::make_shared<const TriangleMesh>(std::move(mesh))};
}

}  // namespace

BodyState image_in_domain(const Body& body, const Domain& domain, BodyState state) {
  if (!domain.periodic.x && !domain.periodic.y && !domain.periodic.z) return state;
  const Box bounds = bounds_of(body.shape, domain);
  const Vec3 middle = moved_point(body, state, 0.5 * (bounds.min + bounds.max));
  for (int axis = 0; axis < domain.dimensions; ++axis) {
    const double period = domain.cells[axis] * domain.spacing;
    if (domain.periodic[axis])
      state.position[axis] -= period * std::floor((middle[axis] - domain.origin[axis]) / period);
  }
  return state;
}

Shape moved_shape(const Body& body, const Domain& domain, const BodyState& state) {
  const BodyState image = image_in_domain(body, domain, state);
  const auto move = [&](Vec3& point) { point = moved_point(body, image, point); };
  const Box* box = std::get_if<Box>(&body.shape);
  Shape shape = box != nullptr ? faceted_box(*box, domain.dimensions) : body.shape;
  if (auto* sphere = std::get_if<Sphere>(&shape)) move(sphere->center);
  if (auto* cylinder = std::get_if<Cylinder>(&shape)) {
    move(cylinder->from);
    move(cylinder->to);
  }
  if (auto* polygon = std::get_if<Polygon>(&shape)) std::ranges::for_each(polygon->points, move);
  if (auto* mesh = std::get_if<Mesh>(&shape)) {
    TriangleMesh surface = *mesh->surface;
    std::ranges::for_each(surface.vertices, move);
    mesh->surface = std::make_shared<const TriangleMesh>(std::move(surface));
  }
  return shape;
}

}  // namespace ostro
