#include <vtkCellData.h>
#include <vtkDataArray.h>
#include <vtkImageData.h>
#include <vtkInformation.h>
#include <vtkPointData.h>
#include <vtkStreamingDemandDrivenPipeline.h>
#include <vtkXMLImageDataReader.h>

#include <algorithm>
#include <array>
#include <vector>

#include "io/shapes/image_rows.hpp"
#include "io/shapes/vtk_messages.hpp"
#include "io/shapes/vtk_xml_reader.hpp"

namespace ostro {
namespace {

/// Returns the array named `solid`, or else the active scalars, or else the only array. Cell data is
/// preferred to point data.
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

/// Reads some planes at a time, since VTK holds each voxel in a byte or more.
class VtiReader {
 public:
  explicit VtiReader(const InputFile& file) : file_(file) {
    require_whole_vtk_file(file);
    reader_->SetFileName(file.path.c_str());
    reader_->UpdateInformation();
    check();
    reader_->GetOutputInformation(0)->Get(vtkStreamingDemandDrivenPipeline::WHOLE_EXTENT(), whole_.data());
    const bool of_points = load(0, 1).GetNumberOfTuples() == reader_->GetOutput()->GetNumberOfPoints();
    for (int axis = 0; axis < 3; ++axis) {
      const double cells = double(whole_.at(2 * std::size_t(axis) + 1)) - whole_.at(2 * std::size_t(axis));
      extents_[axis] = int(std::clamp(cells + (of_points ? 1 : 0), 1.0, 1e9));
    }
  }

  void read(const ImageRows& rows) {
    chosen_channel(file_, rows, 1);
    rows.begin(extents_);
    const std::int64_t plane = std::int64_t{extents_.x} * extents_.y;
    const auto most_planes = int(std::max<std::int64_t>((1 << 23) / plane, 1));
    std::vector<double> values(extents_.x);
    for (int begin = 0, end = 0; begin < extents_.z; begin = std::max(end, begin + 1)) {
      for (end = begin; end < std::min(begin + most_planes, extents_.z) && rows.wants_plane(end);) ++end;
      if (end == begin) continue;
      vtkDataArray& array = load(begin, end);
      vtkIdType next = plane * (begin - (reader_->GetOutput()->GetExtent()[4] - whole_[4]));
      if (next < 0 || array.GetNumberOfTuples() < next + plane * (end - begin))
        file_.refuse("is damaged: its array does not fit its extent");
      for (int row = 0; row < (end - begin) * extents_.y; ++row) {
        for (double& value : values) value = array.GetComponent(next++, 0);
        rows.row(row % extents_.y, begin + row / extents_.y, values);
      }
    }
  }

 private:
  void check() const {
    if (const std::string error = messages_.first_error(); !error.empty())
      file_.refuse("is truncated, damaged or not a VTK image: " + error);
  }

  /// The array may hold more planes than were asked for.
  vtkDataArray& load(int begin, int end) {
    std::array<int, 6> extent = whole_;
    extent[4] = whole_[4] + begin;
    extent[5] = int(std::min<std::int64_t>(std::int64_t{whole_[4]} + end, whole_[5]));
    reader_->vtkAlgorithm::UpdateExtent(extent.data());
    check();
    vtkDataArray* array = voxel_array(*reader_->GetOutput());
    if (array == nullptr || array->GetNumberOfComponents() != 1)
      file_.refuse("needs an array named `solid`, or a single array with one number for each voxel");
    return *array;
  }

  const InputFile& file_;
  VtkMessages messages_;
  vtkNew<VtkXmlReader<vtkXMLImageDataReader>> reader_;
  std::array<int, 6> whole_{};
  Int3 extents_;
};

}  // namespace

void read_vti_rows(const InputFile& file, const ImageRows& rows) { VtiReader(file).read(rows); }

}  // namespace ostro
