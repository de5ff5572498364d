#include "io/surface/polydata_file.hpp"

#include <vtkCellArray.h>
#include <vtkDataArray.h>
#include <vtkPointData.h>
#include <vtkPolyData.h>
#include <vtkXMLPolyDataWriter.h>

#include "io/shapes/vtk_messages.hpp"

namespace ostro {
namespace {

vtkSmartPointer<vtkDataArray> point_array(const char* name, int type, int components, std::size_t count) {
  auto array = vtkSmartPointer<vtkDataArray>::Take(vtkDataArray::CreateDataArray(type));
  array->SetName(name);
  array->SetNumberOfComponents(components);
  array->SetNumberOfTuples(vtkIdType(count));
  return array;
}

void fill_polydata(vtkPolyData& data, const BodySurface& surface, std::span<const WallStress> stresses) {
  const std::size_t count = surface.points.size();
  const auto positions = point_array("Points", VTK_DOUBLE, 3, count);
  const auto pressure = point_array("pressure", VTK_DOUBLE, 1, count);
  const auto shear = point_array("wall_shear_stress", VTK_FLOAT, 3, count);
  const auto normals = point_array("normal", VTK_FLOAT, 3, count);
  const auto wetted = point_array("wetted", VTK_UNSIGNED_CHAR, 1, count);
  for (vtkIdType point = 0; point < vtkIdType(count); ++point) {
    const auto set = [point](vtkDataArray* array, Vec3 value) {
      array->SetTuple3(point, value.x, value.y, value.z);
    };
    set(positions, surface.points[point]);
    set(normals, surface.normals[point]);
    set(shear, stresses[point].shear);
    pressure->SetTuple1(point, stresses[point].pressure);
    wetted->SetTuple1(point, stresses[point].wetted ? 1 : 0);
  }
  const vtkNew<vtkPoints> points;
  points->SetData(positions);
  data.SetPoints(points);
  data.GetPointData()->SetScalars(pressure);
  data.GetPointData()->SetVectors(shear);
  data.GetPointData()->SetNormals(normals);
  data.GetPointData()->AddArray(wetted);

  const vtkNew<vtkCellArray> pieces;
  pieces->Use32BitStorage();
  for (std::size_t first = 0; first < surface.pieces.size(); first += surface.corners) {
    std::array<vtkIdType, 3> corners{};
    for (int corner = 0; corner < surface.corners; ++corner) corners[corner] = surface.pieces[first + corner];
    pieces->InsertNextCell(surface.corners, corners.data());
  }
  if (surface.corners == 2) {
    data.SetLines(pieces);
  } else {
    data.SetPolys(pieces);
  }
}

}  // namespace

std::string polydata_text(const BodySurface& surface, std::span<const WallStress> stresses) {
  const VtkMessages messages;
  const vtkNew<vtkPolyData> data;
  fill_polydata(*data, surface, stresses);
  const vtkNew<vtkXMLPolyDataWriter> writer;
  writer->SetInputData(data);
  writer->SetDataModeToBinary();  // Inline: ParaView 5.11 and 5.12 with expat 2.6 fail on appended data.
  writer->SetCompressionLevel(1);
  writer->WriteToOutputStringOn();
  if (writer->Write() == 0)
    throw Error(ExitCode::machine_failure, "cannot make a surface file: " + messages.first_error());
  return writer->GetOutputString();
}

}  // namespace ostro
