#include "geometry/open_sheet.hpp"

#include <cmath>
#include <map>

#include "geometry/box_tree.hpp"
#include "geometry/mesh_topology.hpp"
#include "geometry/placement.hpp"

namespace ostro {
namespace {

using TriangleCorners = std::array<Vec3, 3>;

TriangleCorners corners_in(const TriangleMesh& mesh, std::size_t triangle) {
  const auto [a, b, c] = mesh.triangles[triangle];
  return {mesh.vertices[a], mesh.vertices[b], mesh.vertices[c]};
}

/// Returns a vector that is normal to the triangle, and whose length is its area.
Vec3 area_vector(const TriangleCorners& corners) {
  return 0.5 * cross(corners[1] - corners[0], corners[2] - corners[0]);
}

/// The lid over one hole.
struct Lid {
  int shell = 0;
  Vec3 apex;
  double area = 0;
  Vec3 normal;  ///< It may have any length.
  Box bounds = empty_box;
  std::vector<Vec3> rim;
};

std::map<int, Lid> lids_by_apex(const ClosedMesh& closed) {
  std::map<int, Lid> lids;
  for (std::size_t triangle = closed.first_lid; triangle < closed.shell_of.size(); ++triangle) {
    const TriangleCorners corners = corners_in(closed.mesh, triangle);
    const Vec3 area = area_vector(corners);
    Lid& lid = lids[closed.mesh.triangles[triangle][2]];
    lid.shell = closed.shell_of[triangle];
    lid.apex = corners[2];
    lid.area += norm(area);
    lid.normal += dot(area, lid.normal) < 0 ? -area : area;
    lid.bounds = joined(lid.bounds, box_around(corners));
    lid.rim.insert(lid.rim.end(), {corners[0], corners[1]});
  }
  return lids;
}

/// This tells on which sides of a lid's mean plane some points lie.
struct LidSides {
  bool front = false, back = false;

  void add(Vec3 point, const Lid& lid, double tolerance) {
    const double height = dot(point - lid.apex, lid.normal) / norm(lid.normal);
    front = front || height > tolerance;
    back = back || height < -tolerance;
  }
};

bool covers_floor(const Box& bounds, const Domain& domain) {
  const Box box = grown(bounds_of(Voxels{}, domain), -domain.spacing);
  return bounds.min.x <= box.min.x && bounds.min.y <= box.min.y && bounds.max.x >= box.max.x &&
         bounds.max.y >= box.max.y;
}

/// Returns whether a triangle lies straight above or below the point.
bool is_covered(Vec3 point, const TriangleMesh& mesh, const BoxTree& triangles) {
  bool covered = false;
  triangles.for_each_touching({{point.x, point.y, -unbounded}, {point.x, point.y, unbounded}},
                              [&](int triangle) {
                                const auto [a, b, c] = corners_in(mesh, triangle);
                                const std::array turns{cross(b - a, point - a).z, cross(c - b, point - b).z,
                                                       cross(a - c, point - c).z};
                                const auto [least, most] = std::ranges::minmax(turns);
                                covered = covered || (least >= 0 && most > 0) || (most <= 0 && least < 0);
                              });
  return covered;
}

/// A rim with more of the sheet on either side of it, such as that of a tile or a house, makes no cliff.
std::optional<Vec3> find_cliff(const ClosedMesh& closed, const Domain& domain) {
  Box inner = grown(bounds_of(Voxels{}, domain), -domain.spacing / 2);
  inner.max.z = unbounded;
  std::optional<BoxTree> triangles;
  for (std::size_t lid = closed.first_lid; lid < closed.shell_of.size(); ++lid) {
    const auto [a, b, apex] = corners_in(closed.mesh, lid);
    const Vec3 across = cross(b - a, {0, 0, 1});
    if (across == Vec3{}) continue;
    const Vec3 aside = domain.spacing / 4 / norm(across) * across;
    const int pieces = int(std::clamp(norm(across) / domain.spacing, 1.0, 1000.0));
    for (int piece = 0; piece < pieces; ++piece) {
      const Vec3 point = a + (piece + 0.5) / pieces * (b - a);
      if (!touch(inner, {point, point})) continue;
      if (!triangles) {
        std::vector<Box> boxes(closed.first_lid);
        for (std::size_t triangle = 0; triangle < boxes.size(); ++triangle)
          boxes[triangle] = box_around(corners_in(closed.mesh, triangle));
        triangles.emplace(boxes);
      }
      if (!is_covered(point + aside, closed.mesh, *triangles) ||
          !is_covered(point - aside, closed.mesh, *triangles))
        return point;
    }
  }
  return std::nullopt;
}

}  // namespace

bool is_open_sheet(const Body& body, const Domain& domain) {
  const TriangleMesh& mesh = *std::get<Mesh>(body.shape).surface;
  if (!may_have_holes(mesh)) return false;
  const ClosedMesh closed = close_mesh(mesh, widest_crack(mesh, domain.spacing));
  std::vector<double> areas(closed.watertight.size());
  double whole_area = 0;
  for (std::size_t triangle = 0; triangle < closed.first_lid; ++triangle) {
    const double area = norm(area_vector(corners_in(closed.mesh, triangle)));
    areas[closed.shell_of[triangle]] += area;
    whole_area += area;
  }
  const Box box = bounds_of(Voxels{}, domain);
  const double tolerance = domain.spacing / 2;
  double sheet_area = 0;
  const std::map<int, Lid> lids = lids_by_apex(closed);
  std::vector<const Lid*> widest(areas.size());
  for (const auto& [apex, lid] : lids) {
    if (widest[lid.shell] == nullptr || lid.area > widest[lid.shell]->area) widest[lid.shell] = &lid;
  }
  std::vector<LidSides> sides(areas.size());
  for (std::size_t triangle = 0; triangle < closed.first_lid; ++triangle) {
    const int shell = closed.shell_of[triangle];
    if (widest[shell] == nullptr) continue;
    for (const Vec3 corner : corners_in(closed.mesh, triangle))
      sides[shell].add(corner, *widest[shell], tolerance);
  }
  Box level_rims = empty_box;
  for (const Lid* lid : widest) {
    if (lid == nullptr) continue;
    const LidSides& of_shell = sides[lid->shell];
    if (!of_shell.front && !of_shell.back) continue;  // It is flat.
    const bool is_horizontal = std::abs(lid->normal.z) > 0.7 * norm(lid->normal);
    const bool hangs_in_domain =
        lid->bounds.max.z > box.min.z + tolerance && lid->bounds.min.z < box.max.z - tolerance;
    if (is_horizontal && hangs_in_domain) level_rims = joined(level_rims, lid->bounds);
    LidSides of_rim;
    for (const Vec3 point : lid->rim) of_rim.add(point, *lid, tolerance);
    const bool is_cup = !of_rim.front && !of_rim.back && of_shell.front != of_shell.back;
    if (!is_cup && lid->area > areas[lid->shell] / 2) sheet_area = std::max(sheet_area, areas[lid->shell]);
  }
  return sheet_area > whole_area / 2 || (!body.fluid_inside && covers_floor(level_rims, domain));
}

Ground ground_below(const TriangleMesh& sheet, const Domain& domain) {
  ClosedMesh closed = close_mesh(sheet, widest_crack(sheet, domain.spacing));
  Ground ground{.cliff = find_cliff(closed, domain)};
  TriangleMesh& mesh = closed.mesh;
  const double floor = std::min(box_around(mesh.vertices).min.z, domain.origin.z) - 2 * domain.spacing;
  const auto foot_of = [&](std::int32_t vertex) {
    mesh.vertices.push_back({mesh.vertices[vertex].x, mesh.vertices[vertex].y, floor});
    return std::int32_t(mesh.vertices.size() - 1);
  };
  // Each triangle of a lid drops to the floor, and a wall joins it to the rim.
  for (std::size_t lid = closed.first_lid; lid < closed.shell_of.size(); ++lid) {
    const auto [a, b, apex] = mesh.triangles[lid];
    const std::array feet{foot_of(a), foot_of(b), foot_of(apex)};
    mesh.triangles[lid] = feet;
    mesh.triangles.insert(mesh.triangles.end(), {{a, b, feet[1]}, {a, feet[1], feet[0]}});
  }
  weld(mesh);
  ground.mesh = std::move(mesh);
  return ground;
}

}  // namespace ostro
