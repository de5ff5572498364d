#include "geometry/body_surface.hpp"

#include <unordered_map>

#include "geometry/grid_shape.hpp"
#include "geometry/mesh_topology.hpp"
#include "geometry/parallel_for.hpp"
#include "geometry/surface_patches.hpp"

namespace ostro {
namespace {

using Corners = std::array<std::int32_t, 3>;

/// Halves the longest edges until none within the window exceeds the limit. Every triangle at an edge splits
/// it at the same points, so no cracks open. Returns false, and leaves the mesh unusable, if that takes too
/// many triangles.
bool subdivide(TriangleMesh& mesh, double limit, const Box& window, bool upright) {
  const std::size_t most = mesh.triangles.size() + 1'000'000;
  std::unordered_map<std::uint64_t, std::int32_t> middles;
  std::vector<Corners> pending;
  pending.swap(mesh.triangles);
  while (!pending.empty() && mesh.triangles.size() < most) {
    Corners corners = pending.back();
    pending.pop_back();
    const auto length = [&](int side) {
      return norm(mesh.vertices[corners[side]] - mesh.vertices[corners[(side + 1) % 3]]);
    };
    if (!upright) {
      int longest = length(1) > length(0) ? 1 : 0;
      if (length(2) > length(longest)) longest = 2;
      std::rotate(corners.begin(), corners.begin() + longest, corners.end());
    }
    const auto [a, b, c] = corners;
    if (length(0) <= limit ||
        !touch(window, box_around(std::array{mesh.vertices[a], mesh.vertices[b], mesh.vertices[c]}))) {
      mesh.triangles.push_back(corners);
      continue;
    }
    const std::uint64_t key = (std::uint64_t(std::min(a, b)) << 32U) | std::uint64_t(std::max(a, b));
    const auto [middle, is_new] = middles.try_emplace(key, std::int32_t(mesh.vertices.size()));
    if (is_new) mesh.vertices.push_back(0.5 * (mesh.vertices[a] + mesh.vertices[b]));
    pending.push_back({middle->second, b, c});
    pending.push_back({a, middle->second, c});
  }
  return pending.empty();
}

/// Of the two triangles of each upright wall, keeps the one that has the lower edge, and puts that edge
/// first.
void keep_feet(TriangleMesh& mesh) {
  const auto low = [&](std::int32_t vertex) { return mesh.vertices[vertex].z < 0; };
  std::erase_if(mesh.triangles, [&](const Corners& corners) {
    return std::count_if(corners.begin(), corners.end(), low) != 2;
  });
  for (Corners& corners : mesh.triangles) {
    while (low(corners[2])) std::rotate(corners.begin(), corners.begin() + 1, corners.end());
  }
}

Vec3 unit_normal(const TriangleMesh& mesh, const Corners& corners) {
  const Vec3 origin = mesh.vertices[corners[0]];
  const Vec3 normal = cross(mesh.vertices[corners[1]] - origin, mesh.vertices[corners[2]] - origin);
  return norm(normal) > 0 ? normal / norm(normal) : Vec3{};
}

/// Winds each triangle about the normal that points out of the shape, found by trying a point on either side.
/// Tiny triangles that lie in one plane share the answer, if it is clear.
void wind_outward(TriangleMesh& mesh, const GridShape& shape, bool upright, bool complement) {
  constexpr std::size_t batch = 4096;
  constexpr double probe_depth = 0.01;
  const std::size_t count = mesh.triangles.size();
  const auto middle_of = [&](std::size_t triangle) {
    const auto [a, b, c] = mesh.triangles[triangle];
    return upright ? Vec3{0, 0, 0.5} + 0.5 * (mesh.vertices[a] + mesh.vertices[b])
                   : (mesh.vertices[a] + mesh.vertices[b] + mesh.vertices[c]) / 3.0;
  };
  SurfacePatches patches(0.25, probe_depth / 2);
  for (std::size_t triangle = 0; triangle < count; ++triangle)
    patches.add(middle_of(triangle), unit_normal(mesh, mesh.triangles[triangle]));

  struct Sides {
    bool front = false, back = false;  ///< Whether they are inside the shape.
  };
  std::vector<Sides> sides(count);
  for (const bool are_anchors : {true, false}) {
    parallel_for(int((count + batch - 1) / batch), [&](int index) {
      for (std::size_t triangle = index * batch; triangle < std::min(count, (index + 1) * batch);
           ++triangle) {
        const std::size_t anchor = patches.anchors()[patches.patch_of(triangle)].sample;
        if ((anchor == triangle) != are_anchors) continue;
        if (!are_anchors && sides[anchor].front != sides[anchor].back) {
          sides[triangle] = sides[anchor];
          continue;
        }
        const Vec3 middle = middle_of(triangle),
                   step = probe_depth * unit_normal(mesh, mesh.triangles[triangle]);
        sides[triangle] = {shape.enclose(middle + step).inside, shape.enclose(middle - step).inside};
      }
    });
  }
  for (std::size_t triangle = 0; triangle < count; ++triangle) {
    const auto [a, b, c] = mesh.triangles[triangle];
    const auto [front, back] = sides[triangle];
    if (front && !back) mesh.triangles[triangle] = {b, a, c};
    if (front == complement && back == complement) mesh.triangles.push_back({b, a, c});
  }
}

/// A point's normal is the mean over the triangles around it that make no crease, weighted by their angles
/// (Thuermer and Wuethrich 1998).
BodySurface split_at_creases(const TriangleMesh& mesh, const Domain& domain) {
  constexpr double crease_cosine = 0.8;
  BodySurface surface;
  surface.corners = domain.dimensions;
  std::vector<std::int32_t> latest(mesh.vertices.size(), -1);  // The points of a vertex form a list.
  std::vector<std::int32_t> earlier;
  std::vector<Vec3> first_normals;
  for (const Corners& corners : mesh.triangles) {
    const Vec3 normal = unit_normal(mesh, corners);
    if (normal == Vec3{}) continue;
    for (int corner = 0; corner < surface.corners; ++corner) {
      const Vec3 vertex = mesh.vertices[corners[corner]];
      std::int32_t point = latest[corners[corner]];
      while (point >= 0 && dot(first_normals[point], normal) < crease_cosine) point = earlier[point];
      if (point < 0) {
        point = std::int32_t(surface.points.size());
        earlier.push_back(latest[corners[corner]]);
        latest[corners[corner]] = point;
        first_normals.push_back(normal);
        surface.points.push_back(
            to_metres(domain, {vertex.x, vertex.y, surface.corners == 2 ? 0 : vertex.z}));
        surface.normals.emplace_back();
      }
      const Vec3 one = mesh.vertices[corners[(corner + 1) % 3]] - vertex;
      const Vec3 other = mesh.vertices[corners[(corner + 2) % 3]] - vertex;
      const double angle = std::atan2(norm(cross(one, other)), dot(one, other));
      surface.normals[point] += (surface.corners == 2 ? 1 : angle + 1e-12) * normal;
      surface.pieces.push_back(point);
    }
  }
  for (Vec3& normal : surface.normals) normal = normal / norm(normal);
  return surface;
}

}  // namespace

BodySurface make_body_surface(const Domain& domain, const Body& body) {
  const std::unique_ptr<GridShape> shape = make_grid_shape(body, domain, {});
  const bool upright = domain.dimensions == 2;
  Tessellation coarse = shape->tessellate(1);
  weld(coarse.mesh);
  if (upright) keep_feet(coarse.mesh);

  Box window = faces_of(domain);
  for (int axis = 0; axis < 3; ++axis) {
    if (!shape->traits().repeats[axis]) continue;
    window.min[axis] = -unbounded;
    window.max[axis] = unbounded;
  }
  TriangleMesh mesh = coarse.mesh;
  double limit = upright ? 1.001 : 2.5;
  while (!subdivide(mesh, limit, window, upright)) {
    mesh = coarse.mesh;
    limit *= 2;
  }
  if (!coarse.wound_outward) wind_outward(mesh, *shape, upright, is_complement(body));
  if (is_complement(body)) {
    for (Corners& corners : mesh.triangles) std::swap(corners[0], corners[1]);
  }
  BodySurface surface = split_at_creases(mesh, domain);
  surface.complete = coarse.complete;
  return surface;
}

}  // namespace ostro
