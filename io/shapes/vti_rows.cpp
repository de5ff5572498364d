#include <vtkCellData.h>
#include <vtkDataArray.h>
#include <vtkImageData.h>
#include <vtkPointData.h>
#include <vtkXMLImageDataReader.h>

#include <algorithm>
#include <vector>

#include "io/shapes/image_rows.hpp"
#include "io/shapes/vtk_messages.hpp"

namespace ostro {
namespace {

/// The array named `solid`, or else the active scalars, or else the only array; of the cells before the
/// points.
vtkDataArray* voxel_array(vtkImageData& image) {
  const std::array<vtkDataSetAttributes*, 2> sets{image.GetCellData(), image.GetPointData()};
  for (vtkDataSetAttributes* set : sets) {
    if (vtkDataArray* array = set->GetArray("solid")) return array;
  }
  for (vtkDataSetAttributes* set : sets) {
    if (vtkDataArray* array = set->GetScalars()) return array;
  }
  if (sets[0]->GetNumberOfArrays() + sets[1]->GetNumberOfArrays() != 1) return nullptr;
  return sets[sets[0]->GetNumberOfArrays() == 1 ? 0 : 1]->GetArray(0);
}

}  // namespace

void read_vti_rows(const InputFile& file, const ImageRows& rows) {
  const VtkMessages messages;
  const vtkNew<vtkXMLImageDataReader> reader;
  reader->SetFileName(file.path.c_str());
  reader->Update();
  if (const std::string error = messages.first_error(); !error.empty()) {
    file.refuse("is truncated, damaged or not a VTK image: " + error);
  }
  vtkImageData& image = *reader->GetOutput();
  vtkDataArray* array = voxel_array(image);
  if (array == nullptr || array->GetNumberOfComponents() != 1) {
    file.refuse("needs an array named `solid`, or a single array with one number for each voxel");
  }
  Int3 extents;
  const int fence = array->GetNumberOfTuples() == image.GetNumberOfPoints() ? 0 : 1;
  for (int axis = 0; axis < 3; ++axis) extents[axis] = std::max(1, image.GetDimensions()[axis] - fence);
  if (volume(extents) != array->GetNumberOfTuples())
    file.refuse("is damaged: its array does not fit its extent");

  rows.begin(extents);
  std::vector<double> values(extents.x);
  vtkIdType next = 0;
  for (int z = 0; z < extents.z; ++z) {
    for (int y = 0; y < extents.y; ++y) {
      for (double& value : values) value = array->GetComponent(next++, 0);
      rows.row(y, z, values);
    }
  }
}

}  // namespace ostro
