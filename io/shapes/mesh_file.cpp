#include "io/shapes/mesh_file.hpp"

#include <fmt/format.h>
#include <vtkIdList.h>
#include <vtkPoints.h>
#include <vtkPolygon.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "geometry/mesh_topology.hpp"
#include "io/shapes/mesh_formats.hpp"
#include "io/shapes/vtk_messages.hpp"

namespace ostro {
namespace {

constexpr std::int64_t most_mesh_vertices = std::numeric_limits<std::int32_t>::max() / 2;

/// Returns whether all triangles of the fan from the first corner face the same way, so that none lies
/// outside.
bool fan_fits(const TriangleMesh& mesh, std::span<const std::int32_t> corners) {
  const auto facing = [&](std::size_t corner) {
    const Vec3 hub = mesh.vertices[corners[0]];
    return cross(mesh.vertices[corners[corner]] - hub, mesh.vertices[corners[corner + 1]] - hub);
  };
  Vec3 normal;
  for (std::size_t corner = 1; corner + 1 < corners.size(); ++corner) normal += facing(corner);
  for (std::size_t corner = 1; corner + 1 < corners.size(); ++corner) {
    if (dot(facing(corner), normal) < 0) return false;
  }
  return true;
}

/// Splits a concave face by cutting off its ears. Adds nothing, and returns false, if that fails.
bool add_ears(TriangleMesh& mesh, std::span<const std::int32_t> corners) {
  const VtkMessages silenced;
  const auto count = vtkIdType(corners.size());
  const vtkNew<vtkPolygon> polygon;
  vtkCell& cell =
      *polygon.Get();  // Its Triangulate is the same in every version of VTK; vtkPolygon's is not.
  cell.GetPoints()->SetDataTypeToDouble();
  for (const std::int32_t corner : corners) {
    const Vec3 point = mesh.vertices[corner] - mesh.vertices[corners[0]];
    cell.GetPoints()->InsertNextPoint(point.x, point.y, point.z);
    cell.GetPointIds()->InsertNextId(corner);
  }
  const vtkNew<vtkIdList> ears;
  const vtkNew<vtkPoints> unused;
  if (cell.Triangulate(0, ears, unused) == 0 || ears->GetNumberOfIds() != 3 * (count - 2)) return false;
  for (vtkIdType first = 0; first < ears->GetNumberOfIds(); first += 3) {
    mesh.triangles.push_back({std::int32_t(ears->GetId(first)), std::int32_t(ears->GetId(first + 1)),
                              std::int32_t(ears->GetId(first + 2))});
  }
  return true;
}

TriangleMesh triangles_of(PolygonList polygons) {
  TriangleMesh mesh{std::move(polygons.vertices)};
  mesh.triangles.reserve(polygons.sizes.size());
  std::size_t first = 0;
  for (const std::int32_t size : polygons.sizes) {
    const std::span<const std::int32_t> corners = std::span(polygons.corners).subspan(first, size);
    first += size;
    if (size > 3 && !fan_fits(mesh, corners) && add_ears(mesh, corners)) continue;
    for (int corner = 1; corner + 1 < size; ++corner)
      mesh.triangles.push_back({corners[0], corners[corner], corners[corner + 1]});
  }
  return mesh;
}

PolygonList read_polygons(const InputFile& file) {
  const std::string extension = file.extension();
  if (extension == ".stl") return read_stl(file);
  if (extension == ".obj") return read_obj(file);
  if (extension == ".ply") return read_ply(file);
  if (extension == ".vtp") return read_vtp(file);
  file.refuse("is not a mesh that Ostro reads. Export it as .stl, .obj, .ply or .vtp");
}

void check_polygons(const PolygonList& polygons, const InputFile& file) {
  if (polygons.corners.empty()) return;
  const std::int64_t needed = std::ranges::max(polygons.corners) + 1;
  if (needed > std::ssize(polygons.vertices)) {
    file.refuse(fmt::format("is truncated or damaged: a face uses vertex {}, but the file has {}", needed,
                            polygons.vertices.size()));
  }
  for (const std::int32_t corner : polygons.corners) {
    const Vec3 vertex = polygons.vertices[corner];
    if (!(std::abs(vertex.x) + std::abs(vertex.y) + std::abs(vertex.z) < 1e38))
      file.refuse("is damaged: a vertex is not a finite number");
  }
}

}  // namespace

void PolygonList::add_face(std::span<const std::int64_t> face, const InputFile& file) {
  constexpr std::size_t most_corners = 10'000;
  if (face.size() > most_corners)
    file.refuse(fmt::format("has a face of over {} corners. Export triangles", most_corners));
  if (std::ssize(vertices) > most_mesh_vertices)
    file.refuse("has more than 350 million triangles. Export it more coarsely");
  for (const std::int64_t corner : face) {
    if (corner < 0 || corner > most_mesh_vertices)
      file.refuse("is damaged: a face has an index that names no vertex");
    corners.push_back(std::int32_t(corner));
  }
  sizes.push_back(std::int32_t(face.size()));
}

void PolygonList::add_strips(std::span<const std::int64_t> strips, const InputFile& file) {
  for (std::size_t first = 0; first + 3 <= strips.size(); ++first) {
    const std::span<const std::int64_t> triangle = strips.subspan(first, 3);
    if (std::ranges::min(triangle) >= 0) add_face(triangle, file);
  }
}

StoredMesh read_mesh(const std::filesystem::path& file, const Location& where) {
  const InputFile input{file, where};
  PolygonList polygons = read_polygons(input);
  check_polygons(polygons, input);
  StoredMesh stored{.single_precision = polygons.single_precision};
  stored.mesh = triangles_of(std::move(polygons));
  weld(stored.mesh);
  if (stored.mesh.triangles.empty())
    input.refuse("has no triangles: it is empty or truncated, or holds only points or lines");
  return stored;
}

}  // namespace ostro
