// Mesh files, whole and damaged.
#include <vtkCellArray.h>
#include <vtkNew.h>
#include <vtkPoints.h>
#include <vtkPolyData.h>
#include <vtkXMLPolyDataWriter.h>

#include <algorithm>
#include <bit>
#include <cstring>

#include "io/shapes/input_file.hpp"
#include "io/shapes/mesh_file.hpp"
#include "tests/geometry/fixtures.hpp"

namespace ostro::testing {
namespace {

std::string ascii_stl(const TriangleMesh& mesh) {
  std::string text = "solid part\n";
  for (const auto& corners : mesh.triangles) {
    text += "facet normal 0 0 0\nouter loop\n";
    for (const int corner : corners) {
      const Vec3 p = mesh.vertices[corner];
      text += "vertex " + std::to_string(p.x) + " " + std::to_string(p.y) + " " + std::to_string(p.z) + "\n";
    }
    text += "endloop\nendfacet\n";
  }
  return text + "endsolid part\n";
}

std::string binary_stl(const TriangleMesh& mesh) {
  std::string bytes = "solid, as some programs begin a binary file";
  bytes.resize(84 + 50 * mesh.triangles.size());
  bytes[80] = char(mesh.triangles.size());
  for (std::size_t triangle = 0; triangle < mesh.triangles.size(); ++triangle) {
    for (std::size_t value = 0; value < 9; ++value) {
      const auto number = float(mesh.vertices[mesh.triangles[triangle][value / 3]][int(value % 3)]);
      std::memcpy(&bytes[96 + 50 * triangle + 4 * value], &number, 4);
    }
  }
  return bytes;
}

constexpr const char* tetrahedron_obj =
    "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nf 1/1 2 3//7\nf 1 2 4\nf -1 -2 -3\nf 1 3 4\n";

TEST(MeshFile, EveryFormGivesTheSameWeldedMesh) {
  const ScratchFolder folder;
  const TriangleMesh cube = box_mesh({-1, 0, 0.5}, {1, 2, 3});
  for (const std::string& bytes : {ascii_stl(cube), "\xEF\xBB\xBF" + ascii_stl(cube), binary_stl(cube),
                                   binary_stl(cube) + std::string(77, 'x')}) {
    const TriangleMesh mesh = read_mesh(folder.write("cube.STL", bytes)).mesh;
    EXPECT_TRUE(mesh.vertices == cube.vertices);
    EXPECT_TRUE(mesh.triangles == cube.triangles);
  }
  for (const std::string mark : {"", "\xEF\xBB\xBF"}) {
    const TriangleMesh mesh = read_mesh(folder.write("a.obj", mark + tetrahedron_obj)).mesh;
    EXPECT_EQ(mesh.vertices.size(), 4);
    EXPECT_EQ(mesh.triangles.size(), 4);
  }
}

TEST(MeshFile, TextBeyondAsciiIsNotTakenForBinary) {
  const ScratchFolder folder;
  const TriangleMesh cube = box_mesh({}, {1, 2, 3});
  std::string name;
  for (int letter = 0; letter < 12; ++letter) name += "\u7ACB";
  const TriangleMesh mesh = read_mesh(folder.write("a.stl", ascii_stl(cube).replace(6, 4, name))).mesh;
  EXPECT_TRUE(mesh.vertices == cube.vertices);
  EXPECT_TRUE(mesh.triangles == cube.triangles);

  const InputFile finding{OSTRO_SOURCE_DIR "/tests/fuzz/inputs/shape/stl_taken_for_binary"};
  const auto damaged = folder.write("b.stl", finding.bytes(4, 1000));  // Its first line names the format.
  EXPECT_TRUE(refuses([&] { read_mesh(damaged); }, {"damaged", "vertex"}));
}

TEST(MeshFile, ConcaveFaceStaysWithinItsOutline) {
  const ScratchFolder folder;
  const TriangleMesh mesh =
      read_mesh(folder.write("l.obj", "v 3 1 0\nv 1 1 0\nv 1 3 0\nv 0 3 0\nv 0 0 0\nv 3 0 0\nf 1 2 3 4 5 6"))
          .mesh;
  double area = 0;
  for (const auto& [a, b, c] : mesh.triangles)
    area += norm(cross(mesh.vertices[b] - mesh.vertices[a], mesh.vertices[c] - mesh.vertices[a])) / 2;
  EXPECT_DOUBLE_EQ(area, 5);
}

TEST(MeshFile, DamageIsNamedAndNothingIsPrinted) {
  const ScratchFolder folder;
  const TriangleMesh cube = box_mesh({}, {1, 1, 1});
  const auto reading = [&](const std::string& name, const std::string& bytes) {
    return [file = folder.write(name, bytes)] { read_mesh(file, {"case.yaml", 7, "bodies.part.mesh"}); };
  };
  ::testing::internal::CaptureStderr();
  for (const std::string& bytes : {ascii_stl(cube), binary_stl(cube)}) {
    for (std::size_t length = 1; length + 6 < bytes.size(); length += 13) {
      EXPECT_TRUE(
          refuses(reading("cut.stl", bytes.substr(0, length)), {"case.yaml:7", "cut.stl", "truncated"}))
          << length;
    }
  }
  EXPECT_TRUE(refuses(reading("a.stl", ""), {"empty"}));
  EXPECT_TRUE(refuses(reading("a.stl", "solid a\nendsolid a\n"), {"no triangles"}));
  EXPECT_TRUE(refuses(reading("a.stl", "solid a\nfacet normal 0 0 1\nouter loop\nvertex 1 x\nendsolid\n"),
                      {"damaged"}));
  EXPECT_TRUE(refuses(reading("a.stl", "version https://git-lfs.github.com/spec/v1\n"), {"Git LFS"}));
  EXPECT_TRUE(refuses(reading("a.stl", binary_stl(box_mesh({}, {1, 1, INFINITY}))), {"finite"}));
  EXPECT_TRUE(refuses(reading("a.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\n"), {"no triangles"}));
  EXPECT_TRUE(refuses(reading("a.obj", std::string(tetrahedron_obj) + "f 1 2"), {"truncated", "line 9"}));
  EXPECT_TRUE(refuses(reading("a.obj", std::string(tetrahedron_obj) + "f 1 2 9\n"), {"vertex 9"}));
  EXPECT_TRUE(refuses(reading("a.step", "ISO-10303-21;"), {".stl, .obj, .ply or .vtp"}));
  EXPECT_TRUE(refuses([&] { read_mesh(folder / "absent.stl"); }, {"does not exist"}));
  EXPECT_EQ(::testing::internal::GetCapturedStderr(), "");
}

std::string obj_text(const TriangleMesh& mesh) {
  std::string text;
  for (const Vec3 p : mesh.vertices)
    text += "v " + std::to_string(p.x) + " " + std::to_string(p.y) + " " + std::to_string(p.z) + "\r";
  for (const auto& [a, b, c] : mesh.triangles)
    text += "f " + std::to_string(a + 1) + " " + std::to_string(b + 1) + " \\\r" + std::to_string(c + 1) +
            " # face\r";
  return text;
}

/// The file has a colour before each vertex and a list of texture coordinates after each face.
std::string ply_bytes(const TriangleMesh& mesh, const std::string& format) {
  std::string bytes =
      "ply\r\nformat " + format + " 1.0\r\ncomment element vertex 3\r\nelement vertex " +
      std::to_string(mesh.vertices.size()) +
      "\nproperty uchar red\nproperty double x\nproperty float64 y\nproperty double z\nelement face " +
      std::to_string(mesh.triangles.size()) +
      "\nproperty list uchar int vertex_indices\nproperty list ushort float texcoord\nend_header\n";
  const auto put = [&](auto... values) {
    const auto put_one = [&](auto value) {
      auto stored = std::bit_cast<std::array<char, sizeof(value)>>(value);
      if (format == "binary_big_endian") std::ranges::reverse(stored);
      bytes += format == "ascii" ? std::to_string(value) + " " : std::string(stored.begin(), stored.end());
    };
    (put_one(values), ...);
    if (format == "ascii") bytes += '\n';
  };
  for (const Vec3 p : mesh.vertices) put(std::uint8_t{10}, p.x, p.y, p.z);
  for (const auto& [a, b, c] : mesh.triangles) put(std::uint8_t{3}, a, b, c, std::uint16_t{1}, 0.5F);
  return bytes;
}

/// The later half of the triangles are strips.
std::string vtp_bytes(const TriangleMesh& mesh, int mode, bool raw) {
  const vtkNew<vtkPoints> points;
  points->SetDataTypeToDouble();
  for (const Vec3 p : mesh.vertices) points->InsertNextPoint(p.x, p.y, p.z);
  const vtkNew<vtkCellArray> polygons;
  const vtkNew<vtkCellArray> strips;
  for (std::size_t index = 0; index < mesh.triangles.size(); ++index) {
    const auto [a, b, c] = mesh.triangles[index];
    (2 * index < mesh.triangles.size() ? polygons : strips)->InsertNextCell({a, b, c});
  }
  const vtkNew<vtkPolyData> data;
  data->SetPoints(points);
  data->SetPolys(polygons);
  data->SetStrips(strips);
  const vtkNew<vtkXMLPolyDataWriter> writer;
  writer->SetInputData(data);
  writer->SetDataMode(mode);
  writer->SetEncodeAppendedData(raw ? 0 : 1);
  writer->WriteToOutputStringOn();
  writer->Write();
  return writer->GetOutputString();
}

TEST(MeshFile, CubeAtMapCoordinatesKeepsItsVolume) {
  const ScratchFolder folder;
  const TriangleMesh cube = box_mesh({500000.2, 5400000.2, 0.2}, {500003.3, 5400003.3, 3.3});
  const Domain domain{
      .dimensions = 3, .cells = {20, 20, 20}, .origin = {499999, 5399999, -1}, .spacing = 0.25};
  const std::vector<std::pair<std::string, std::string>> files{
      {"text.stl", ascii_stl(cube)},
      {"cube.obj", obj_text(cube)},
      {"text.ply", ply_bytes(cube, "ascii")},
      {"little.ply", ply_bytes(cube, "binary_little_endian")},
      {"big.PLY", ply_bytes(cube, "binary_big_endian")},
      {"inline.vtp", vtp_bytes(cube, vtkXMLWriter::Binary, false)},
      {"base64.vtp", vtp_bytes(cube, vtkXMLWriter::Appended, false)},
      {"raw.vtp", vtp_bytes(cube, vtkXMLWriter::Appended, true)}};
  for (const auto& [name, bytes] : files) {
    SCOPED_TRACE(name);
    const StoredMesh stored = read_mesh(folder.write(name, bytes));
    EXPECT_FALSE(stored.single_precision);
    EXPECT_TRUE(stored.mesh.vertices == cube.vertices);
    const Voxelization geometry = checked_voxelize(domain, {body_of(stored.mesh)});
    EXPECT_NEAR(geometry.bodies[0].volume, 3.1 * 3.1 * 3.1, 1e-4);
    EXPECT_TRUE(geometry.warnings.empty());
  }
  EXPECT_TRUE(read_mesh(folder.write("binary.stl", binary_stl(cube))).single_precision);
}

TEST(MeshFile, DamagedPlyAndVtpAreRefusedByCause) {
  const ScratchFolder folder;
  const TriangleMesh cube = box_mesh({}, {1, 1, 1});
  const auto reading = [&](const std::string& name, const std::string& bytes) {
    return [file = folder.write(name, bytes)] { read_mesh(file); };
  };
  ::testing::internal::CaptureStderr();
  for (const std::string format : {"ascii", "binary_big_endian"}) {
    const std::string bytes = ply_bytes(cube, format);
    for (std::size_t length = 1; length + 12 < bytes.size(); length += 11)
      EXPECT_TRUE(refuses(reading("cut.ply", bytes.substr(0, length)), {"truncated"})) << length;
  }
  const std::string vtp = vtp_bytes(cube, vtkXMLWriter::Appended, true);
  for (const std::size_t length : {std::size_t{200}, vtp.find("<AppendedData") + 50, vtp.size() - 70})
    EXPECT_TRUE(refuses(reading("cut.vtp", vtp.substr(0, length)), {"truncated"})) << length;
  EXPECT_TRUE(refuses(reading("cloud.ply", ply_bytes({cube.vertices}, "ascii")), {"only points"}));
  EXPECT_TRUE(refuses(reading("a.ply", ply_bytes({cube.vertices, {{0, 1, 8}}}, "ascii")), {"vertex 9"}));
  EXPECT_TRUE(refuses(reading("a.vtp", "# vtk DataFile Version 3.0\n"), {"legacy"}));
  EXPECT_EQ(::testing::internal::GetCapturedStderr(), "");
}

}  // namespace
}  // namespace ostro::testing
