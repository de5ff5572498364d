// A body that is put together from simple shapes, such as a stirrer, becomes one mesh with a shell for each.
#include <fmt/format.h>
#include <xxhash.h>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <span>

#include "geometry/placement.hpp"
#include "io/case/body_files.hpp"
#include "io/case/sections.hpp"

namespace ostro {
namespace {

/// So many facets make a circle's area 0.04 % too small.
constexpr int facets_round_a_part = 128;
constexpr std::size_t most_triangles_of_parts = 4'000'000;

/// Joins convex rings of `corners` points, which follow each other in the list, and closes both ends.
TriangleMesh join_rings(std::vector<Vec3> points, int corners) {
  const int last = int(points.size()) - corners;
  TriangleMesh mesh{.vertices = std::move(points)};
  for (int ring = 0; ring < last; ring += corners) {
    for (int corner = 0; corner < corners; ++corner) {
      const int here = ring + corner, next = ring + (corner + 1) % corners;
      mesh.triangles.push_back({here, next, next + corners});
      mesh.triangles.push_back({here, next + corners, here + corners});
    }
  }
  for (int corner = 2; corner < corners; ++corner) {
    mesh.triangles.push_back({0, corner, corner - 1});
    mesh.triangles.push_back({last, last + corner - 1, last + corner});
  }
  return mesh;
}

void add_round_ring(std::vector<Vec3>& points, Vec3 center, Vec3 axis, double radius) {
  const Vec3 across = cross(axis, std::abs(axis.x) < std::abs(axis.z) ? Vec3{1, 0, 0} : Vec3{0, 0, 1});
  const Vec3 first = radius / norm(across) * across, second = 1 / norm(axis) * cross(axis, first);
  for (int corner = 0; corner < facets_round_a_part; ++corner) {
    const double angle = 2 * std::numbers::pi * corner / facets_round_a_part;
    points.push_back(center + std::cos(angle) * first + std::sin(angle) * second);
  }
}

/// A 2D part reaches to both sides of z = 0, where the case takes its section.
TriangleMesh shell_of_part(const Shape& shape, int dimensions) {
  std::vector<Vec3> points;
  if (const Box* box = std::get_if<Box>(&shape)) {
    const auto [low, high] = *box;
    const double depth = dimensions == 2 ? norm(high - low) : 0;
    for (const double z : {low.z - depth, high.z + depth})
      points.insert(points.end(),
                    {{low.x, low.y, z}, {high.x, low.y, z}, {high.x, high.y, z}, {low.x, high.y, z}});
    return join_rings(std::move(points), 4);
  }
  if (const Cylinder* rod = std::get_if<Cylinder>(&shape)) {
    for (const Vec3 end : {rod->from, rod->to}) add_round_ring(points, end, rod->to - rod->from, rod->radius);
  } else {
    const auto [center, radius] = std::get<Sphere>(shape);
    const int rings = dimensions == 2 ? 2 : facets_round_a_part / 2;
    for (int ring = 0; ring < rings; ++ring) {
      const double polar = std::numbers::pi * (ring + 0.5) / rings;
      add_round_ring(points, center - Vec3{0, 0, radius * std::cos(polar)}, {0, 0, 1},
                     dimensions == 2 ? radius : radius * std::sin(polar));
    }
  }
  return join_rings(std::move(points), facets_round_a_part);
}

void add_copies_of_part(const TriangleMesh& shell, const CaseNode& part, Reading& reading,
                        TriangleMesh& whole) {
  const CaseNode& copies = part["copies"];
  const int count = int(copies["count"].number(1));
  if (whole.triangles.size() + count * shell.triangles.size() > most_triangles_of_parts) {
    throw Error(ExitCode::bad_input,
                fmt::format("brings the body to over {} triangles; use fewer round parts, or a mesh",
                            most_triangles_of_parts),
                part.where);
  }
  const Vec3 axis = read_direction(copies["axis"], {0, 0, 1}, reading);
  for (int copy = 0; copy < count; ++copy) {
    const int first = int(whole.vertices.size());
    whole.vertices.insert(whole.vertices.end(), shell.vertices.begin(), shell.vertices.end());
    place(std::span(whole.vertices).subspan(first),
          {.axis = axis, .degrees = 360.0 * copy / count, .pivot = copies["center"].vector()});
    for (const auto& [a, b, c] : shell.triangles)
      whole.triangles.push_back({first + a, first + b, first + c});
  }
}

}  // namespace

std::optional<Shape> read_parts(const CaseNode& body, Reading& reading) {
  const CaseNode& parts = body["parts"];
  if (parts.children.empty())
    throw Error(ExitCode::bad_input, "is empty; list at least one shape", parts.where);
  TriangleMesh whole;
  for (const CaseNode& part : parts.children) {
    if (std::ranges::any_of(part.children, &CaseNode::is_faulty)) return std::nullopt;
    const std::optional<Shape> shape = read_shape(part, std::nullopt, reading);
    if (!shape) return std::nullopt;
    TriangleMesh shell = shell_of_part(*shape, reading.dimensions);
    place_points(shell.vertices, part, reading);
    add_copies_of_part(shell, part, reading, whole);
  }
  place_points(whole.vertices, body, reading);
  const std::span points(whole.vertices);
  const std::string digest = fmt::format("{:016x}", XXH3_64bits(points.data(), points.size_bytes()));
  return Mesh{.surface = std::make_shared<const TriangleMesh>(std::move(whole)), .digest = digest};
}

}  // namespace ostro
