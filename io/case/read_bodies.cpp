#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <stdexcept>

#include "geometry/naca_section.hpp"
#include "geometry/placement.hpp"
#include "io/case/body_files.hpp"
#include "io/case/read_motion.hpp"
#include "io/case/sections.hpp"
#include "io/case/table_file.hpp"
#include "io/case/text_file.hpp"
#include "io/shapes/mesh_file.hpp"

namespace ostro {
namespace {

Error body_fault(const CaseNode& node, const std::string& message) {
  return {ExitCode::bad_input, message, node.where};
}

std::optional<Shape> read_polygon(const CaseNode& body, Reading& reading) {
  const CaseNode& source = body[body["file"].exists() ? "file" : body["naca"].exists() ? "naca" : "points"];
  if (!source.valid) return std::nullopt;
  std::vector<Vec3> points;
  for (const CaseNode& point : source.children) points.push_back(point.vector());
  try {
    if (source.key == "file")
      points = parse_outline_table(read_small_file(source.text, table_limit_mebibytes, {}), source.text,
                                   {optional_number(body["unit"]), body["scale"].number(1) != 1});
    if (source.key == "naca") points = naca_section(source.text);
  } catch (const Error& error) {
    throw body_fault(source, error.what());
  } catch (const std::invalid_argument& error) {
    throw body_fault(source, error.what());
  }
  points.erase(std::unique(points.begin(), points.end()), points.end());
  if (points.size() > 1 && points.front() == points.back()) points.pop_back();
  const auto is_off_line = [&](Vec3 point) { return cross(points[1] - points[0], point - points[0]).z != 0; };
  if (points.size() < 3 || std::ranges::none_of(points, is_off_line)) {
    throw body_fault(source, "a polygon needs at least three corners that are not on one line");
  }
  if (const Vec3 axis = body["rotate"]["axis"].vector({0, 0, 1}); axis.x != 0 || axis.y != 0) {
    throw body_fault(body["rotate"]["axis"],
                     "a polygon lies in the x-y plane, so it turns about [0, 0, 1] only");
  }
  if (body["translate"].vector().z != 0) {
    throw body_fault(body["translate"],
                     "a polygon spans all z, so it cannot move along z; look for a decimal comma");
  }
  place_points(points, body, reading);
  for (Vec3& point : points) point.z = 0;
  return Polygon{std::move(points)};
}

std::optional<Shape> read_cylinder(const CaseNode& body) {
  if (!body["from"].valid || !body["to"].valid) return std::nullopt;
  const Cylinder rod{body["from"].vector(), body["to"].vector(), body["radius"].number()};
  if (norm(rod.to - rod.from) == 0)
    throw body_fault(body["to"], "is the same point as 'from', so the cylinder has no length");
  return rod;
}

Vec3 usual_pivot(const Shape& shape, const CaseNode& node, const Domain& domain, Reading& reading) {
  const Box bounds = bounds_of(shape, domain);
  const Vec3 middle = 0.5 * (bounds.min + bounds.max);
  if (!node["naca"].exists()) return middle;
  std::array pivot{quarter_chord};
  place_points(pivot, node, reading);
  return {pivot[0].x, pivot[0].y, middle.z};
}

}  // namespace

Body make_body(Shape shape, const CaseNode& node, const Domain& domain, Reading& reading) {
  const Vec3 pivot = usual_pivot(shape, node, domain, reading);
  Body body{.name = node["name"].word(),
            .shape = std::move(shape),
            .fluid_inside = node["inside"].word() == "fluid",
            .center = node["center"].vector(pivot),
            .velocity = node["velocity"].vector(),
            .spin = domain.dimensions == 2 ? Vec3{0, 0, node["spin"].number()} : node["spin"].vector(),
            .where = node.where,
            .finish = read_wall_finish(node)};
  read_body_scalars(node, reading, body);
  read_body_motion(node, domain, reading, body);
  return body;
}

std::optional<Shape> read_box(const CaseNode& body, int dimensions) {
  if (!body["min"].valid || !body["max"].valid) return std::nullopt;
  const Box box{body["min"].vector(), body["max"].vector()};
  for (int axis = 0; axis < dimensions; ++axis) {
    if (box.max[axis] > box.min[axis]) continue;
    throw body_fault(body["max"],
                     fmt::format("must be above 'min' on every axis, but along {} it is {:g} against {:g}",
                                 "xyz"[axis], box.max[axis], box.min[axis]));
  }
  return box;
}

std::optional<Shape> read_shape(const CaseNode& body, const std::optional<Domain>& domain, Reading& reading) {
  const int dimensions = reading.dimensions;
  if (body["voxels"].valid) return read_image_body(body, domain, reading);
  if (body["mesh"].valid) return read_mesh_body(body, domain, reading);
  if (body["parts"].valid) return read_parts(body, reading);
  const std::string shape = body["shape"].word();
  if (shape == "circle" && dimensions == 3)
    throw body_fault(body["shape"], "a circle is 2D, but the case is 3D; use sphere or cylinder");
  if ((shape == "sphere" || shape == "cylinder") && dimensions == 2) {
    throw body_fault(body["shape"], "a " + shape + " is 3D, but the case is 2D; use circle");
  }
  if (shape == "polygon") return read_polygon(body, reading);
  if (shape == "box") return read_box(body, dimensions);
  if (shape == "cylinder") return read_cylinder(body);
  if (shape.empty()) return std::nullopt;
  if (!body["center"].exists()) throw body_fault(body, "a " + shape + " needs its 'center'");
  return Sphere{body["center"].vector(), body["radius"].number()};
}

Shape read_free_shape(const CaseNode& body, Reading& reading) {
  if (!body["mesh"].exists()) return read_shape(body, std::nullopt, reading).value_or(Shape{});
  StoredMesh stored = read_mesh(body["mesh"].text, body["mesh"].where);
  place_points(stored.mesh.vertices, body, reading);
  return Mesh{std::make_shared<const TriangleMesh>(std::move(stored.mesh))};
}

std::vector<Body> read_bodies(const CaseNode& bodies, const std::optional<Domain>& domain, Reading& reading) {
  check_item_names(bodies, reading);
  std::vector<Body> result;
  for (const CaseNode& node : bodies.children) {
    try {
      std::optional<Shape> shape = node.valid ? read_shape(node, domain, reading) : std::nullopt;
      if (shape && domain) result.push_back(make_body(std::move(*shape), node, *domain, reading));
    } catch (const Error& error) {
      if (error.code() != ExitCode::bad_input) throw;
      reading.faults.add(node.where, error);
    }
  }
  return result;
}

}  // namespace ostro
