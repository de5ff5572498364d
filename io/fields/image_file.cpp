#include "io/fields/image_file.hpp"

#include <vtkDataArray.h>
#include <vtkImageData.h>
#include <vtkInformation.h>
#include <vtkPointData.h>
#include <vtkSmartPointer.h>
#include <vtkStreamingDemandDrivenPipeline.h>
#include <vtkXMLImageDataReader.h>
#include <vtkXMLPImageDataReader.h>

#include <algorithm>

#include "core/error.hpp"
#include "io/fields/vtk_reading.hpp"
#include "io/shapes/vtk_xml_reader.hpp"

namespace ostro {
namespace {

/// Reads a .pvti, whose pieces hold appended data.
class JoinedImageReader final : public vtkXMLPImageDataReader {
 public:
  static JoinedImageReader* New() { VTK_STANDARD_NEW_BODY(JoinedImageReader); }

 protected:
  vtkXMLDataReader* CreatePieceReader() override { return VtkXmlReader<vtkXMLImageDataReader>::New(); }
};

/// VTK's extents include both ends.
std::array<int, 6> extent_of(const CellBox& points) {
  return {points.begin.x,   points.end.x - 1, points.begin.y,
          points.end.y - 1, points.begin.z,   points.end.z - 1};
}

/// The image may hold more points than are asked for.
template <class Value>
std::vector<Value> values_of(vtkImageData* image, const CellBox& points, const char* name, int components,
                             const std::string& file) {
  vtkDataArray* array = image->GetPointData()->GetArray(name);
  const int* held = image->GetExtent();
  const CellBox box{{held[0], held[2], held[4]}, {held[1] + 1, held[3] + 1, held[5] + 1}};
  if (array == nullptr || array->GetNumberOfComponents() != components ||
      array->GetNumberOfTuples() != image->GetNumberOfPoints() || !box.contains(points.begin) ||
      !box.contains(points.end - Int3{1, 1, 1}))
    throw Error(ExitCode::bad_input, file + " holds no readable " + name);
  std::vector<Value> values;
  values.reserve(volume(points.extents()) * components);
  const Domain grid{.cells = box.extents()};
  for_each_cell(points, [&](Int3 point) {
    for (int part = 0; part < components; ++part)
      values.push_back(Value(array->GetComponent(grid.number_of(point - box.begin), part)));
  });
  return values;
}

}  // namespace

PlacedField read_image_file(const std::filesystem::path& file, const std::function<CellBox(Int3)>& choose,
                            std::span<const std::string> scalars) {
  if (!has_closing_tag(file)) throw Error(ExitCode::bad_input, file.string() + " is cut short");
  start_vtk();
  vtkSmartPointer<vtkXMLReader> reader;
  if (file.extension() == ".pvti") {
    reader = vtkSmartPointer<JoinedImageReader>::New();
    whole_pieces_of(file, "Source");
  } else {
    reader = vtkSmartPointer<VtkXmlReader<vtkXMLImageDataReader>>::New();
  }
  mute(reader);
  reader->SetFileName(file.c_str());
  reader->UpdateInformation();
  vtkInformation* about = reader->GetOutputInformation(0);
  const int* whole = about->Get(vtkStreamingDemandDrivenPipeline::WHOLE_EXTENT());
  const double* origin = about->Get(vtkDataObject::ORIGIN());
  const double* spacing = about->Get(vtkDataObject::SPACING());
  if (whole == nullptr || origin == nullptr || spacing == nullptr)
    throw Error(ExitCode::bad_input, file.string() + " holds no readable image");
  const Int3 low{whole[0], whole[2], whole[4]};
  PlacedField placed{.points = Int3{whole[1] + 1, whole[3] + 1, whole[5] + 1} - low};
  for (int axis = 0; axis < 3; ++axis) {
    placed.spacing[axis] = spacing[axis];
    placed.first_point[axis] = origin[axis] + low[axis] * spacing[axis];
  }
  placed.field.region.box = choose ? choose(placed.points) : CellBox{{}, placed.points};
  const CellBox points{placed.field.region.box.begin + low, placed.field.region.box.end + low};
  placed.scalars.assign(scalars.size(), std::vector<double>(volume(points.extents()), NAN));
  if (volume(points.extents()) == 0) return placed;

  reader->UpdateExtent(extent_of(points).data());
  auto* image = vtkImageData::SafeDownCast(reader->GetOutputAsDataSet());
  placed.field.velocity = values_of<double>(image, points, "velocity", 3, file);
  placed.field.pressure = values_of<double>(image, points, "pressure", 1, file);
  placed.field.solid = values_of<std::uint8_t>(image, points, "solid", 1, file);
  for (std::size_t scalar = 0; scalar < scalars.size(); ++scalar) {
    if (const char* name = scalars[scalar].c_str(); image->GetPointData()->HasArray(name) != 0)
      placed.scalars[scalar] = values_of<double>(image, points, name, 1, file);
  }
  return placed;
}

}  // namespace ostro
