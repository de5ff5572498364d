#include "io/case/body_files.hpp"

#include <fmt/format.h>
#include <xxhash.h>

#include <algorithm>
#include <cmath>

#include "geometry/body_checks.hpp"
#include "geometry/mesh_topology.hpp"
#include "geometry/open_sheet.hpp"
#include "geometry/placement.hpp"
#include "io/case/sections.hpp"
#include "io/shapes/mesh_file.hpp"
#include "io/shapes/voxel_file.hpp"

namespace ostro {
namespace {

Error file_body_fault(const CaseNode& node, const std::string& message) {
  return {ExitCode::bad_input, message, node.where};
}

double metres_per_unit(const CaseNode& body) { return body["unit"].number(1) * body["scale"].number(1); }

/// The distance between neighbouring 32-bit numbers at the mesh's largest coordinate, in the file's units.
double single_precision_step(const TriangleMesh& mesh) {
  double largest = 0;
  for (const Vec3& vertex : mesh.vertices)
    largest = std::max({largest, std::abs(vertex.x), std::abs(vertex.y), std::abs(vertex.z)});
  return std::ldexp(1.0, std::ilogb(largest) - 23);
}

/// Of the placed mesh. Digits beyond single precision count only where the grid could tell, so that a mesh is
/// the same whether it was saved as text or as binary.
std::string digest_of_mesh(TriangleMesh mesh, bool needs_all_digits, const CaseNode& body, Reading& reading) {
  if (!needs_all_digits) {
    for (Vec3& vertex : mesh.vertices) {
      for (int axis = 0; axis < 3; ++axis) vertex[axis] = float(vertex[axis]);
    }
    weld(mesh);
  }
  place_points(mesh.vertices, body, reading);
  const auto hash = [](const auto& values) {
    return XXH3_64bits(values.data(), std::span(values).size_bytes());
  };
  return fmt::format("{:016x}{:016x}", hash(mesh.vertices), hash(mesh.triangles));
}

TriangleMesh close_below(const TriangleMesh& sheet, const CaseNode& solid, const Domain& domain,
                         Reading& reading) {
  if (domain.dimensions == 2)
    throw file_body_fault(solid,
                          "`below` is along z, but the case is 2D; give the ground's outline as a polygon");
  if (domain.periodic.z)
    throw file_body_fault(solid, "`below` needs a floor, but z is periodic; make z_min a wall");
  Ground ground = ground_below(sheet, domain);
  if (ground.cliff) {
    reading.warnings.push_back(
        locate(solid.where,
               fmt::format("the sheet ends inside the domain, as at {} m, and the ground drops there in a "
                           "vertical wall; unless "
                           "that is meant, keep the domain within the sheet, and fill the sheet's holes",
                           describe_point(*ground.cliff, 3))));
  }
  return std::move(ground.mesh);
}

void warn_of_stretching(const CaseNode& file, Int3 voxels, const Domain& domain, Reading& reading) {
  constexpr int thin_slab_cells = 4;
  if (voxels.z == 1 && domain.cells.z > thin_slab_cells) {
    reading.warnings.push_back(
        locate(file.where,
               "the image is a single picture, which is drawn out along z; for a scan, name all its slices"));
  }
  for (int axis = 1; axis < domain.dimensions; ++axis) {
    const double stretch = double(domain.cells[axis]) * voxels.x / (double(domain.cells.x) * voxels[axis]);
    if (voxels[axis] == 1 || std::abs(stretch - 1) < 0.01) continue;
    reading.warnings.push_back(locate(
        file.where,
        fmt::format(
            "the image is stretched {:.3g} times along {} to fill the domain; if its voxels "
            "are cubes, set domain.size to {}",
            stretch, "xyz"[axis],
            format_list(domain.spacing * domain.cells.x / voxels.x * to_real(voxels), domain.dimensions))));
    break;
  }
}

}  // namespace

void place_points(std::span<Vec3> points, const CaseNode& body, Reading& reading) {
  const CaseNode& rotate = body["rotate"];
  place(points, {.scale = metres_per_unit(body),
                 .axis = read_direction(rotate["axis"], {0, 0, 1}, reading),
                 .degrees = rotate["degrees"].number(),
                 .pivot = rotate["center"].vector(),
                 .translation = body["translate"].vector()});
  if (!std::ranges::all_of(points, [](Vec3 point) { return norm(point) < 1e30; })) {
    throw file_body_fault(body, "its coordinates are too large; check 'unit' and 'scale'");
  }
}

std::optional<Shape> read_mesh_body(const CaseNode& body, const std::optional<Domain>& domain,
                                    Reading& reading) {
  const CaseNode& solid = body["solid"];
  if (solid.is_faulty()) return std::nullopt;
  if (solid.kind == CaseNode::Kind::list)
    throw file_body_fault(
        solid, "for a mesh it must be below, inside or none; numbers are for the values of an image");
  const Location& where = body["mesh"].where;
  StoredMesh stored = read_mesh(body["mesh"].text, where);
  if (!domain) return std::nullopt;

  const double step = metres_per_unit(body) * single_precision_step(stored.mesh);
  if (stored.single_precision && step > 0.1 * domain->spacing) {
    reading.warnings.push_back(locate(
        where,
        fmt::format(
            "the file holds 32-bit coordinates, which this far from the origin are rounded to steps of "
            "{:.3g} m, or {:.2g} cells; export the mesh near the origin and use `translate`, or "
            "export it as text or in double precision",
            step, step / domain->spacing)));
  }
  Mesh mesh{.is_thin_wall = solid.word() == "none"};
  mesh.digest = digest_of_mesh(stored.mesh, step > 0.01 * domain->spacing, body, reading);
  place_points(stored.mesh.vertices, body, reading);
  if (solid.word() == "below") stored.mesh = close_below(stored.mesh, solid, *domain, reading);
  if (solid.valid && solid.text != "inside") mesh.digest += ", solid " + solid.text;
  mesh.surface = std::make_shared<const TriangleMesh>(std::move(stored.mesh));

  const bool fluid_inside = body["inside"].word() == "fluid";
  if (!solid.valid && domain->dimensions == 3 &&
      is_open_sheet({.shape = mesh, .fluid_inside = fluid_inside}, *domain)) {
    throw file_body_fault(body["mesh"],
                          "is an open sheet, which does not say where the solid is. Add `solid: below` for "
                          "terrain, `solid: none` for a "
                          "wall of no thickness, or `solid: inside` to close it with a lid across its rim");
  }
  return mesh;
}

std::optional<Shape> read_image_body(const CaseNode& body, const std::optional<Domain>& domain,
                                     Reading& reading) {
  for (const char* key : {"cells", "solid", "threshold", "channel"}) {
    if (body[key].is_faulty()) return std::nullopt;
  }
  const CaseNode& solid = body["solid"];
  if (solid.valid && solid.children.empty())
    throw file_body_fault(solid,
                          "for an image it must be the value of solid voxels, or a list such as [1, 2]");
  VoxelFile file{.path = body["voxels"].text,
                 .threshold = optional_number(body["threshold"]),
                 .picks_threshold = body["threshold"].word() == "auto"};
  for (const CaseNode& label : solid.children) file.solid.push_back(label.number());
  if (body["cells"].valid) file.cells = read_counts(body["cells"], 1);
  if (body["channel"].valid) file.channel = int(body["channel"].number());

  const Location& where = body["voxels"].where;
  const SegmentedImage image =
      read_voxels(file, where, reading.several_ranks ? std::optional(small_image_voxels) : std::nullopt);
  for (const std::string& warning : image.warnings) reading.warnings.push_back(locate(where, warning));
  const Int3 voxels = image.voxels.solid->extents();
  if (reading.dimensions == 2 && voxels.z > 1) {
    throw file_body_fault(
        body["voxels"],
        fmt::format("has {} slices, but the case is 2D; give domain.size three components", voxels.z));
  }
  if (domain) warn_of_stretching(body["voxels"], voxels, *domain, reading);
  return image.voxels;
}

}  // namespace ostro
