// VTK's PolyData: its polygons and triangle strips.
#include <vtkCellArray.h>
#include <vtkIdList.h>
#include <vtkPoints.h>
#include <vtkPolyData.h>
#include <vtkXMLPolyDataReader.h>

#include "io/shapes/mesh_formats.hpp"
#include "io/shapes/vtk_messages.hpp"
#include "io/shapes/vtk_xml_reader.hpp"

namespace ostro {

PolygonList read_vtp(const InputFile& file) {
  require_whole_vtk_file(file);
  const VtkMessages messages;
  const vtkNew<VtkXmlReader<vtkXMLPolyDataReader>> reader;
  reader->SetFileName(file.path.c_str());
  reader->Update();
  if (const std::string error = messages.first_error(); !error.empty())
    file.refuse("is truncated, damaged or not VTK PolyData: " + error);
  vtkPolyData& data = *reader->GetOutput();
  if (data.GetPoints() == nullptr) return {};

  PolygonList polygons{.single_precision = data.GetPoints()->GetDataType() == VTK_FLOAT};
  polygons.vertices.reserve(data.GetNumberOfPoints());
  for (vtkIdType index = 0; index < data.GetNumberOfPoints(); ++index) {
    const double* point = data.GetPoint(index);
    polygons.vertices.push_back({point[0], point[1], point[2]});
  }
  const vtkNew<vtkIdList> ids;
  std::vector<std::int64_t> corners;
  const auto add_cells = [&](vtkCellArray& cells, auto add) {
    if (!cells.IsValid()) file.refuse("is damaged: the offsets of its faces do not fit their corners");
    for (vtkIdType cell = 0; cell < cells.GetNumberOfCells(); ++cell) {
      cells.GetCellAtId(cell, ids);
      corners.assign(ids->begin(), ids->end());
      (polygons.*add)(corners, file);
    }
  };
  add_cells(*data.GetPolys(), &PolygonList::add_face);
  add_cells(*data.GetStrips(), &PolygonList::add_strips);
  return polygons;
}

}  // namespace ostro
