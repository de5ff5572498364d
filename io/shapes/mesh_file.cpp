#include "io/shapes/mesh_file.hpp"

#include <unistd.h>
#include <vtkCellArray.h>
#include <vtkIdList.h>
#include <vtkOBJReader.h>
#include <vtkPolyData.h>
#include <vtkPolygon.h>
#include <vtkSTLReader.h>

#include <algorithm>
#include <fstream>

#include "geometry/mesh_topology.hpp"
#include "io/shapes/mesh_checks.hpp"
#include "io/shapes/vtk_messages.hpp"

namespace ostro {
namespace {

/// A temporary file, for a mesh that VTK cannot take as it stands.
class MeshCopy {
 public:
  MeshCopy() {
    std::error_code failure;
    name_ = (std::filesystem::temp_directory_path(failure) / "ostro-mesh-XXXXXX").string();
    const int descriptor = mkstemp(name_.data());
    if (descriptor < 0) fail();
    close(descriptor);
    stream_.open(name_, std::ios::binary);
  }
  MeshCopy(const MeshCopy&) = delete;
  MeshCopy& operator=(const MeshCopy&) = delete;
  ~MeshCopy() { unlink(name_.c_str()); }

  std::ostream& stream() { return stream_; }

  /// Closes the file and returns its name.
  const char* finish() {
    stream_.close();
    if (!stream_) fail();
    return name_.c_str();
  }

 private:
  [[noreturn]] void fail() const {
    throw Error(ExitCode::machine_failure,
                "cannot write the temporary mesh '" + name_ + "'. Set TMPDIR to a folder with room");
  }

  std::string name_;
  std::ofstream stream_;
};

/// Whether all triangles of the fan from the first corner face the same way, so that none lies outside.
bool fan_fits(const TriangleMesh& mesh, std::span<const vtkIdType> corners) {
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

void add_polygon(TriangleMesh& mesh, std::span<const vtkIdType> corners, vtkPoints* points) {
  const auto add = [&](vtkIdType a, vtkIdType b, vtkIdType c) {
    mesh.triangles.push_back({std::int32_t(corners[a]), std::int32_t(corners[b]), std::int32_t(corners[c])});
  };
  const auto count = vtkIdType(corners.size());
  if (count > 3 && !fan_fits(mesh, corners)) {
    const vtkNew<vtkPolygon> polygon;
    const vtkNew<vtkIdList> ears;
    polygon->Initialize(int(count), corners.data(), points);
    if (polygon->Triangulate(ears) != 0 && ears->GetNumberOfIds() == 3 * (count - 2)) {
      for (vtkIdType ear = 0; ear < 3 * (count - 2); ear += 3) {
        add(ears->GetId(ear), ears->GetId(ear + 1), ears->GetId(ear + 2));
      }
      return;
    }
  }
  for (vtkIdType corner = 1; corner + 1 < count; ++corner) add(0, corner, corner + 1);
}

TriangleMesh triangles_of(vtkPolyData& data, const InputFile& file) {
  if (data.GetNumberOfPoints() > std::numeric_limits<std::int32_t>::max() / 2) {
    file.refuse("has more than 350 million triangles. Export it more coarsely");
  }
  TriangleMesh mesh;
  mesh.vertices.reserve(data.GetNumberOfPoints());
  for (vtkIdType index = 0; index < data.GetNumberOfPoints(); ++index) {
    std::array<double, 3> point{};
    data.GetPoint(index, point.data());
    mesh.vertices.push_back({point[0], point[1], point[2]});
  }
  vtkCellArray* polygons = data.GetPolys();
  mesh.triangles.reserve(polygons->GetNumberOfCells());
  for (vtkIdType index = 0; index < polygons->GetNumberOfCells(); ++index) {
    vtkIdType count = 0;
    const vtkIdType* first = nullptr;
    polygons->GetCellAtId(index, count, first);
    const std::span<const vtkIdType> corners(first, count);
    if (std::any_of(corners.begin(), corners.end(),
                    [&](vtkIdType corner) { return corner < 0 || corner >= data.GetNumberOfPoints(); })) {
      file.refuse("is damaged: a face uses a vertex that the file lacks");
    }
    add_polygon(mesh, corners, data.GetPoints());
  }
  return mesh;
}

TriangleMesh run_mesh_reader(vtkAbstractPolyDataReader& reader, const char* name, const InputFile& file) {
  const VtkMessages messages;
  reader.SetFileName(name);
  reader.Update();
  if (const std::string error = messages.first_error(); !error.empty()) {
    file.refuse("is damaged or truncated: " + error);
  }
  return triangles_of(*reader.GetOutput(), file);
}

TriangleMesh read_stl(const InputFile& file) {
  const std::optional<std::uint64_t> count = check_stl(file);
  const vtkNew<vtkSTLReader> reader;
  reader->MergingOff();
  if (is_unplain_text(file)) {
    MeshCopy copy;
    copy_plain_stl(file, copy.stream());
    return run_mesh_reader(*reader, copy.finish(), file);
  }
  TriangleMesh mesh = run_mesh_reader(*reader, file.path.c_str(), file);
  if (count && *count > mesh.triangles.size()) file.refuse("is damaged: not all its triangles can be read");
  // A whole number of records past the count means that the count is wrong; anything else is padding.
  if (count && (file.checked_size() - 84) % 50 != 0) mesh.triangles.resize(*count);
  return mesh;
}

TriangleMesh read_obj(const InputFile& file) {
  MeshCopy copy;
  copy_plain_obj(file, copy.stream());
  return run_mesh_reader(*vtkNew<vtkOBJReader>(), copy.finish(), file);
}

}  // namespace

TriangleMesh read_mesh(const std::filesystem::path& file, const Location& where) {
  const InputFile input{file, where};
  if (input.extension() != ".stl" && input.extension() != ".obj") {
    input.refuse("is not a mesh that Ostro reads. Export it as .stl or .obj");
  }
  TriangleMesh mesh = input.extension() == ".stl" ? read_stl(input) : read_obj(input);
  weld(mesh);
  if (mesh.triangles.empty()) input.refuse("is empty or truncated: it has no triangles");
  for (const Vec3& vertex : mesh.vertices) {
    if (!std::isfinite(vertex.x + vertex.y + vertex.z))
      input.refuse("is damaged: a vertex is not a finite number");
  }
  return mesh;
}

}  // namespace ostro
