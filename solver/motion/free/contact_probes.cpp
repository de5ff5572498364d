#include "solver/motion/free/contact_probes.hpp"

#include <map>
#include <numbers>

#include "backend/dynamics/spatial.hpp"
#include "backend/motion/frame.hpp"

namespace ostro {
namespace {

/// Adds the point, or in 3D a line of points from it along z.
void add_upright_edge(std::vector<Vec3>& points, Vec3 point, const Domain& domain, double spacing) {
  const int count = domain.dimensions == 2 ? 1 : int(std::ceil(domain.cells.z * domain.spacing / spacing));
  for (int k = 0; k < count; ++k)
    points.push_back({point.x, point.y, domain.dimensions == 2 ? 0 : domain.origin.z + (k + 0.5) * spacing});
}

void add_box_edges(std::vector<Vec3>& points, const Box& box, int dimensions, double spacing) {
  for (int corner = 0; corner < 1 << dimensions; ++corner) {
    Vec3 point;
    for (int axis = 0; axis < dimensions; ++axis)
      point[axis] = (corner >> axis & 1) != 0 ? box.max[axis] : box.min[axis];
    points.push_back(point);
    for (int axis = 0; axis < 3 && dimensions == 3; ++axis) {
      for (Vec3 along = point; (along[axis] += spacing) < box.max[axis];) points.push_back(along);
    }
  }
}

void add_rims(std::vector<Vec3>& points, const Cylinder& cylinder, double spacing) {
  const Vec3 axis = (cylinder.to - cylinder.from) / norm(cylinder.to - cylinder.from);
  const Vec3 across = cross(axis, dynamics::unit_vector(std::abs(axis.x) < 0.7 ? 0 : 1));
  const int count = 4 * int(std::ceil(std::numbers::pi * cylinder.radius / spacing));
  for (int k = 0; k < count; ++k) {
    const Vec3 arm = Rotation::by(2 * std::numbers::pi * k / count * axis)(cylinder.radius / norm(across) * across);
    points.push_back(cylinder.from + arm);
    points.push_back(cylinder.to + arm);
  }
}

/// Of the vertices in each cell, the one farthest from the centre stands for all.
void add_vertices(std::vector<Vec3>& points, const TriangleMesh& mesh, Vec3 center, double spacing) {
  std::map<std::array<double, 3>, Vec3> outermost;
  for (const Vec3& vertex : mesh.vertices) {
    const Vec3 place = vertex / spacing;
    Vec3& kept =
        outermost.try_emplace({std::floor(place.x), std::floor(place.y), std::floor(place.z)}, vertex).first->second;
    if (norm(vertex - center) > norm(kept - center)) kept = vertex;
  }
  for (const auto& entry : outermost) points.push_back(entry.second);
}

}  // namespace

std::vector<Triple<float>> contact_probes(const Body& body, const Domain& domain, double spacing,
                                          const DistanceField& field) {
  std::vector<Vec3> sharp;
  if (const auto* box = std::get_if<Box>(&body.shape)) add_box_edges(sharp, *box, domain.dimensions, spacing);
  if (const auto* polygon = std::get_if<Polygon>(&body.shape)) {
    for (const Vec3& point : polygon->points) add_upright_edge(sharp, point, domain, spacing);
  }
  if (domain.dimensions == 3) {
    if (const auto* cylinder = std::get_if<Cylinder>(&body.shape)) add_rims(sharp, *cylinder, spacing);
    if (const auto* mesh = std::get_if<Mesh>(&body.shape))
      add_vertices(sharp, *mesh->surface, body.center + spacing * widened(field.layout.ball_center), spacing);
  }

  std::vector<Triple<float>> probes;
  for (const Vec3& point : sharp) probes.push_back(narrowed((point - body.center) / spacing));
  for (const SurfacePoint& point : surface_points(body, domain, spacing, field, [](double) { return 0.0; }))
    probes.push_back(point.position);
  return probes;
}

std::vector<std::vector<Triple<float>>> sorted_into_sectors(const std::vector<Triple<float>>& points,
                                                            Vec3 center) {
  std::vector<std::vector<Triple<float>>> sectors(24);
  for (const Triple<float>& point : points) {
    const Vec3 arm = widened(point) - center;
    int longest = 0, octant = 0;
    for (int axis = 0; axis < 3; ++axis) {
      if (std::abs(arm[axis]) > std::abs(arm[longest])) longest = axis;
      if (arm[axis] < 0) octant += 1 << axis;
    }
    sectors[8 * longest + octant].push_back(point);
  }
  std::erase_if(sectors, [](const auto& sector) { return sector.empty(); });
  return sectors;
}

}  // namespace ostro
