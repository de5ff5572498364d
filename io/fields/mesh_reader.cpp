#include "io/fields/mesh_reader.hpp"

#include <vtkCellData.h>
#include <vtkDataArray.h>
#include <vtkNew.h>
#include <vtkPointData.h>
#include <vtkUnstructuredGrid.h>
#include <vtkXMLUnstructuredGridReader.h>

#include <cmath>

#include "io/fields/mesh_writer.hpp"
#include "io/fields/vtk_reading.hpp"
#include "io/shapes/vtk_xml_reader.hpp"

namespace ostro {
namespace {

vtkDataArray& array_of(vtkFieldData* data, const char* name, int components, vtkIdType tuples,
                       const std::filesystem::path& file) {
  vtkDataArray* array = data->GetArray(name);
  if (array == nullptr || array->GetNumberOfComponents() != components ||
      array->GetNumberOfTuples() != tuples)
    throw Error(ExitCode::bad_input, file.string() + " holds no readable " + name);
  return *array;
}

/// Gives `placed` the box around the cells, and returns each one's place in it.
std::vector<Int3> place_cells(vtkUnstructuredGrid& mesh, const std::filesystem::path& file,
                              PlacedField& placed) {
  vtkDataArray& origin = array_of(mesh.GetFieldData(), mesh_origin_name, 3, 1, file);
  vtkDataArray& spacing = array_of(mesh.GetFieldData(), mesh_spacing_name, 3, 1, file);
  std::vector<Int3> cells(mesh.GetNumberOfCells());
  constexpr int far = 1 << 30;
  Int3 low{far, far, far}, high;
  for (vtkIdType cell = 0; cell < std::ssize(cells); ++cell) {
    std::array<double, 6> bounds{};
    mesh.GetCellBounds(cell, bounds.data());
    for (int axis = 0; axis < 3; ++axis) {
      const double middle = (bounds.at(2 * std::size_t(axis)) + bounds.at(2 * std::size_t(axis) + 1)) / 2;
      const double place = (middle - origin.GetComponent(0, axis)) / spacing.GetComponent(0, axis);
      if (!(place >= 0 && place < far)) throw Error(ExitCode::bad_input, file.string() + " is damaged");
      cells[cell][axis] = int(place);
      low[axis] = std::min(low[axis], int(place));
      high[axis] = std::max(high[axis], int(place) + 1);
    }
  }
  for (Int3& cell : cells) cell = cell - low;
  placed.points = high - low;
  for (int axis = 0; axis < 3; ++axis) {
    placed.spacing[axis] = spacing.GetComponent(0, axis);
    placed.first_point[axis] = origin.GetComponent(0, axis) + (low[axis] + 0.5) * placed.spacing[axis];
  }
  return cells;
}

PlacedField read_level_mesh(const std::filesystem::path& file, std::span<const std::string> scalars) {
  const vtkNew<VtkXmlReader<vtkXMLUnstructuredGridReader>> reader;
  mute(reader);
  reader->SetFileName(file.c_str());
  reader->Update();
  vtkUnstructuredGrid& mesh = *reader->GetOutput();
  const vtkIdType count = mesh.GetNumberOfCells();
  if (count == 0) throw Error(ExitCode::bad_input, file.string() + " holds no readable cells");
  vtkDataArray& velocity = array_of(mesh.GetCellData(), "velocity", 3, count, file);
  vtkDataArray& pressure = array_of(mesh.GetCellData(), "pressure", 1, count, file);
  vtkDataArray& solid = array_of(mesh.GetCellData(), "solid", 1, count, file);

  PlacedField placed;
  const std::vector<Int3> cells = place_cells(mesh, file, placed);
  const Domain grid{.cells = placed.points};
  const auto size = std::size_t(volume(grid.cells));
  FlowField<double>& field = placed.field;
  field = {{{{}, grid.cells}},
           std::vector<double>(3 * size),
           std::vector<double>(size),
           std::vector<std::uint8_t>(size, absent_cell)};
  for (vtkIdType cell = 0; cell < count; ++cell) {
    const std::int64_t number = grid.number_of(cells[cell]);
    velocity.GetTuple(cell, &field.velocity[3 * number]);
    field.pressure[number] = pressure.GetComponent(cell, 0);
    field.solid[number] = std::uint8_t(solid.GetComponent(cell, 0));
  }
  for (const std::string& name : scalars) {
    std::vector<double>& values = placed.scalars.emplace_back(size, NAN);
    if (mesh.GetCellData()->HasArray(name.c_str()) == 0) continue;
    vtkDataArray& stored = array_of(mesh.GetCellData(), name.c_str(), 1, count, file);
    for (vtkIdType cell = 0; cell < count; ++cell)
      values[grid.number_of(cells[cell])] = stored.GetComponent(cell, 0);
  }
  return placed;
}

}  // namespace

std::vector<PlacedField> read_level_meshes(const std::filesystem::path& file,
                                           std::span<const std::string> scalars) {
  const std::vector<std::filesystem::path> meshes = whole_pieces_of(file, "file");
  if (meshes.empty() || !has_closing_tag(file))
    throw Error(ExitCode::bad_input, file.string() + " is cut short");
  start_vtk();
  std::vector<PlacedField> levels;
  levels.reserve(meshes.size());
  for (const std::filesystem::path& mesh : meshes) levels.push_back(read_level_mesh(mesh, scalars));
  return levels;
}

}  // namespace ostro
