#include "geometry/body_checks.hpp"

#include <fmt/format.h>

#include "geometry/grid_shape.hpp"
#include "geometry/placement.hpp"
#include "geometry/triangle_lines.hpp"

namespace ostro {
namespace {

std::string describe_box(const Box& box, int dimensions) {
  return fmt::format("from {} to {} m", describe_point(box.min, dimensions),
                     describe_point(box.max, dimensions));
}

Box domain_box(const Domain& domain) { return bounds_of(Voxels{}, domain); }

std::string likely_slip(const Body& body, const Domain& domain) {
  const bool mesh = std::holds_alternative<Mesh>(body.shape);
  const double cells = longest_side(bounds_of(body.shape, domain)) / domain.spacing;
  if (relative_size(body, domain) > 2) {
    return mesh ? "If the file is in millimetres, set `unit: mm`; else check its unit, scale and translate"
                : "Lengths are in metres: were these meant as millimetres? Write them as `5 mm`";
  }
  if (cells < 1) {
    return mesh ? "If the file is in metres, remove `unit: mm`; else check its scale, or refine the grid"
                : "Check the unit of its lengths (metres, not millimetres), or refine the grid";
  }
  return mesh ? "Check its translate, and its unit (`unit: mm` for a file in millimetres)"
              : "Check its position, and that its lengths are in metres, not millimetres";
}

bool is_finite(Vec3 point) { return std::isfinite(point.x + point.y + point.z); }

/// Returns what is wrong with the shape wherever it lies, or an empty text.
std::string_view defect_of(const Shape& shape, int dimensions) {
  const auto all_finite = [](const auto& points) {
    return std::all_of(points.begin(), points.end(), is_finite);
  };
  if (const auto* sphere = std::get_if<Sphere>(&shape)) {
    if (!(sphere->radius > 0)) return "needs a positive radius";
  } else if (const auto* cylinder = std::get_if<Cylinder>(&shape)) {
    if (dimensions == 2) return "is a cylinder, which needs a 3D domain; use a circle";
    if (!(cylinder->radius > 0) || cylinder->from == cylinder->to)
      return "needs a positive radius and length";
  } else if (const auto* polygon = std::get_if<Polygon>(&shape)) {
    if (polygon->points.size() < 2 || !all_finite(polygon->points))
      return "needs an outline of finite points";
  } else if (const auto* mesh = std::get_if<Mesh>(&shape)) {
    if (!mesh->surface || mesh->surface->triangles.empty()) return "has no triangles";
    if (!all_finite(mesh->surface->vertices)) return "has a vertex that is not finite";
  } else if (const auto* voxels = std::get_if<Voxels>(&shape)) {
    if (!voxels->solid || volume(voxels->solid->extents()) == 0) return "has no voxels";
  }
  return {};
}

void check_section(const Body& body, const Domain& domain) {
  const auto* mesh = std::get_if<Mesh>(&body.shape);
  if (mesh == nullptr || domain.dimensions == 3) return;
  const Box bounds = box_around(mesh->surface->vertices);
  const double margin = on_surface * domain.spacing;
  if (std::max(-bounds.min.z, bounds.max.z) > largest_coordinate / 2 * domain.spacing) {
    refuse_body(body, domain, "is vastly larger than the domain");
  }
  if (bounds.min.z <= margin && bounds.max.z >= -margin) return;
  throw Error(ExitCode::bad_input,
              fmt::format("body '{}' lies from z = {:.6g} to {:.6g} m, but a 2D case cuts a mesh at z = 0. "
                          "Translate it by {:.6g} m along z",
                          body.name, bounds.min.z, bounds.max.z, -(bounds.min.z + bounds.max.z) / 2),
              body.where);
}

void check_body(const Body& body, const Domain& domain) {
  if (const std::string_view defect = defect_of(body.shape, domain.dimensions); !defect.empty()) {
    throw Error(ExitCode::bad_input, fmt::format("body '{}' {}", body.name, defect), body.where);
  }
  const Box metres = bounds_of(body.shape, domain);
  Box cells{to_grid(domain, metres.min), to_grid(domain, metres.max)};
  if (std::holds_alternative<Polygon>(body.shape)) cells.min.z = cells.max.z = 0;
  if (!is_finite(cells.min) || !is_finite(cells.max)) refuse_body(body, domain, "has no finite size");
  if (body.moves() && body.is_image()) {
    throw Error(ExitCode::bad_input,
                fmt::format("body '{}' is an image, which cannot move. Give it as a mesh", body.name),
                body.where);
  }
  if (body.is_among_levels) return;
  if (!touch(cells, grown(faces_of(domain), on_surface)))
    refuse_body(body, domain, "lies wholly outside the domain");
  if (longest_side(cells) < 0.1) {
    refuse_body(body, domain, fmt::format("is far smaller than a cell of {:.6g} m", domain.spacing));
  }
  if (longest_side(cells) > largest_coordinate / 4 && !std::holds_alternative<Box>(body.shape)) {
    refuse_body(body, domain, "is vastly larger than the domain");
  }
  if (body.moves() && relative_size(body, domain) > largest_moving_body &&
      !std::holds_alternative<Box>(body.shape))
    refuse_body(body, domain,
                fmt::format("moves, and is over {} times the size of the domain", largest_moving_body));
  check_section(body, domain);
}

}  // namespace

std::string describe_point(Vec3 point, int dimensions) {
  std::string text;
  for (int axis = 0; axis < dimensions; ++axis)
    text +=
        fmt::format("{}{:.{}g}", axis == 0 ? "[" : ", ", point[axis], std::abs(point[axis]) < 1e4 ? 6 : 9);
  return text + "]";
}

double relative_size(const Body& body, const Domain& domain) {
  return longest_side(bounds_of(body.shape, domain)) / longest_side(domain_box(domain));
}

void refuse_body(const Body& body, const Domain& domain, std::string_view problem) {
  const std::string advice = body.is_image() ? "Check which value is `solid`" : likely_slip(body, domain);
  throw Error(ExitCode::bad_input,
              fmt::format("body '{}' {}: it reaches {}, and the domain {}. {}", body.name, problem,
                          describe_box(bounds_of(body.shape, domain), domain.dimensions),
                          describe_box(domain_box(domain), domain.dimensions), advice),
              body.where);
}

void check_bodies(const Domain& domain, std::span<const Body> bodies) {
  if (bodies.size() > most_bodies) {
    throw Error(ExitCode::bad_input,
                fmt::format("a case takes at most {} bodies, not {}. Join them in one mesh or image",
                            most_bodies, bodies.size()),
                bodies[most_bodies].where);
  }
  for (const Body& body : bodies) check_body(body, domain);
}

}  // namespace ostro
