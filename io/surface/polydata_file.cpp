#include "io/surface/polydata_file.hpp"

#include <vtkCellArray.h>
#include <vtkCellData.h>
#include <vtkDataArray.h>
#include <vtkFieldData.h>
#include <vtkPointData.h>
#include <vtkPolyData.h>
#include <vtkXMLPolyDataWriter.h>

#include "io/shapes/vtk_messages.hpp"
#include "io/support/text.hpp"

namespace ostro {
namespace {

vtkSmartPointer<vtkDataArray> point_array(const char* name, int type, int components, std::size_t count) {
  auto array = vtkSmartPointer<vtkDataArray>::Take(vtkDataArray::CreateDataArray(type));
  array->SetName(name);
  array->SetNumberOfComponents(components);
  array->SetNumberOfTuples(vtkIdType(count));
  return array;
}

/// `names` are those of the pressure, the shear and y+.
void add_stresses(vtkPointData& data, std::span<const WallStress> stresses,
                  std::array<const char*, 3> names) {
  const auto pressure = point_array(names[0], VTK_DOUBLE, 1, stresses.size());
  const auto shear = point_array(names[1], VTK_FLOAT, 3, stresses.size());
  const auto y_plus = point_array(names[2], VTK_FLOAT, 1, stresses.size());
  for (vtkIdType point = 0; point < std::ssize(stresses); ++point) {
    const WallStress& stress = stresses[point];
    pressure->SetTuple1(point, stress.pressure);
    shear->SetTuple3(point, stress.shear.x, stress.shear.y, stress.shear.z);
    y_plus->SetTuple1(point, stress.y_plus);
  }
  for (vtkDataArray* array : {pressure.Get(), shear.Get(), y_plus.Get()}) data.AddArray(array);
}

void add_means(vtkPolyData& data, const SurfaceMeans& means) {
  add_stresses(*data.GetPointData(), means.stresses, {"mean_pressure", "mean_wall_shear", "mean_y_plus"});
  for (const auto& [name, value] :
       {std::pair{"mean_from", means.from}, {"mean_samples", double(means.samples)}}) {
    const auto array = point_array(name, VTK_DOUBLE, 1, 1);
    array->SetTuple1(0, value);
    data.GetFieldData()->AddArray(array);
  }
}

void fill_polydata(vtkPolyData& data, const BodySurface& surface, std::span<const WallStress> stresses) {
  const std::size_t count = surface.points.size();
  const auto positions = point_array("Points", VTK_DOUBLE, 3, count);
  const auto normals = point_array("normal", VTK_FLOAT, 3, count);
  const auto wetted = point_array("wetted", VTK_UNSIGNED_CHAR, 1, count);
  for (vtkIdType point = 0; point < vtkIdType(count); ++point) {
    const auto set = [point](vtkDataArray* array, Vec3 value) {
      array->SetTuple3(point, value.x, value.y, value.z);
    };
    set(positions, surface.points[point]);
    set(normals, surface.normals[point]);
    wetted->SetTuple1(point, stresses[point].wetted ? 1 : 0);
  }
  const vtkNew<vtkPoints> points;
  points->SetData(positions);
  data.SetPoints(points);
  add_stresses(*data.GetPointData(), stresses, {"pressure", "wall_shear_stress", "y_plus"});
  data.GetPointData()->SetActiveScalars("pressure");
  data.GetPointData()->SetActiveVectors("wall_shear_stress");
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

template <class Value>
void add_values(vtkFieldData& data, const std::string& name, int type, const std::vector<Value>& values) {
  const auto array = point_array(name.c_str(), type, 1, values.size());
  for (vtkIdType k = 0; k < std::ssize(values); ++k) array->SetTuple1(k, values[k]);
  data.AddArray(array);
}

// VTK writes the name of an array as it is given.
void add_arrays(vtkFieldData& data, std::span<const SurfaceArray> arrays) {
  for (const SurfaceArray& array : arrays) add_values(data, xml_text(array.name), VTK_DOUBLE, array.values);
}

std::string text_of_polydata(vtkPolyData* data) {
  const VtkMessages messages;
  const vtkNew<vtkXMLPolyDataWriter> writer;
  writer->SetInputData(data);
  writer->SetDataModeToBinary();  // Inline: ParaView 5.11 and 5.12 with expat 2.6 fail on appended data.
  writer->SetCompressionLevel(1);
  writer->WriteToOutputStringOn();
  if (writer->Write() == 0)
    throw Error(ExitCode::machine_failure, "cannot make a surface file: " + messages.first_error());
  return writer->GetOutputString();
}

}  // namespace

std::string polydata_text(const BodySurface& surface, std::span<const WallStress> stresses,
                          const std::optional<SurfaceMeans>& means, std::span<const SurfaceArray> arrays,
                          std::span<const Vec3> velocities) {
  const vtkNew<vtkPolyData> data;
  fill_polydata(*data, surface, stresses);
  if (!velocities.empty()) {
    const auto array = point_array("velocity", VTK_FLOAT, 3, velocities.size());
    for (vtkIdType point = 0; point < std::ssize(velocities); ++point)
      array->SetTuple3(point, velocities[point].x, velocities[point].y, velocities[point].z);
    data->GetPointData()->AddArray(array);
  }
  if (means) add_means(*data, *means);
  add_arrays(*data->GetPointData(), arrays);
  return text_of_polydata(data);
}

std::string tiles_text(const WallTiles& tiles, std::span<const SurfaceArray> arrays) {
  const vtkNew<vtkPoints> points;
  points->SetData(point_array("Points", VTK_DOUBLE, 3, 0));
  const vtkNew<vtkCellArray> pieces;
  pieces->Use32BitStorage();
  for (const Vec3 point : tiles.points) {
    const vtkIdType number = points->InsertNextPoint(point.x, point.y, point.z);
    if (number % tiles.corners == 0) pieces->InsertNextCell(tiles.corners);
    pieces->InsertCellPoint(number);
  }
  const vtkNew<vtkPolyData> data;
  data->SetPoints(points);
  if (tiles.corners == 2) {
    data->SetLines(pieces);
  } else {
    data->SetPolys(pieces);
  }
  add_arrays(*data->GetCellData(), arrays);
  add_values(*data->GetCellData(), "wetted", VTK_UNSIGNED_CHAR, tiles.wetted);
  return text_of_polydata(data);
}

}  // namespace ostro
