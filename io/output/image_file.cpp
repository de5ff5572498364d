#include "io/output/image_file.hpp"

#include <fcntl.h>
#include <vtkAOSDataArrayTemplate.h>
#include <vtkCallbackCommand.h>
#include <vtkDoubleArray.h>
#include <vtkExecutive.h>
#include <vtkFieldData.h>
#include <vtkImageData.h>
#include <vtkNew.h>
#include <vtkPointData.h>
#include <vtkSmartPointer.h>
#include <vtkXMLImageDataReader.h>
#include <vtkXMLImageDataWriter.h>

#include <algorithm>
#include <cerrno>

#include "core/error.hpp"
#include "io/output/files.hpp"

namespace ostro {
namespace {

/// VTK prints its errors unless something listens. The callers report them in their own words.
void mute(vtkAlgorithm* algorithm) {
  const vtkNew<vtkCallbackCommand> listener;
  algorithm->AddObserver(vtkCommand::ErrorEvent, listener);
  algorithm->GetExecutive()->AddObserver(vtkCommand::ErrorEvent, listener);
}

/// An array over the same memory, which the writer only reads.
template <class Value>
vtkSmartPointer<vtkDataArray> borrowed_array(const char* name, const std::vector<Value>& values,
                                             int components) {
  auto array = vtk::TakeSmartPointer(vtkDataArray::CreateDataArray(vtkTypeTraits<Value>::VTK_TYPE_ID));
  array->SetName(name);
  array->SetNumberOfComponents(components);
  array->SetVoidArray(const_cast<Value*>(values.data()), vtkIdType(values.size()), /*save=*/1);
  return array;
}

/// The writer does not notice a disk that fills during its last flush.
bool has_closing_tag(const std::filesystem::path& path) {
  const File file(path, O_RDONLY);
  std::string tail(std::min<std::int64_t>(file.size(), 32), '\0');
  file.read(file.size() - std::ssize(tail), std::as_writable_bytes(std::span(tail)));
  return tail.ends_with("</VTKFile>\n");
}

template <class Value>
std::vector<Value> values_of(vtkImageData* image, const char* name, int components, const std::string& file) {
  vtkDataArray* array = image->GetPointData()->GetArray(name);
  if (array == nullptr || array->GetNumberOfComponents() != components ||
      array->GetNumberOfTuples() != image->GetNumberOfPoints())
    throw Error(ExitCode::bad_input, file + " holds no readable " + name);
  std::vector<Value> values(array->GetNumberOfValues());
  for (std::size_t value = 0; value < values.size(); ++value)
    values[value] = Value(array->GetComponent(vtkIdType(value / components), int(value % components)));
  return values;
}

}  // namespace

template <class Real>
void write_image_file(const std::filesystem::path& file, const Domain& domain, const FlowField<Real>& field,
                      const std::vector<std::string>& arrays, double time) {
  const Int3 extents = field.region.extents();
  const Vec3 first = domain.center_of(field.region.box.begin);
  const Vec3 spacing = domain.spacing * to_real(field.region.stride);
  const vtkNew<vtkImageData> image;
  image->SetDimensions(extents.x, extents.y, extents.z);
  image->SetOrigin(first.x, first.y, first.z);
  image->SetSpacing(spacing.x, spacing.y, spacing.z);

  const auto wanted = [&](const char* name) { return std::count(arrays.begin(), arrays.end(), name) > 0; };
  if (wanted("velocity")) image->GetPointData()->SetVectors(borrowed_array("velocity", field.velocity, 3));
  if (wanted("pressure")) image->GetPointData()->SetScalars(borrowed_array("pressure", field.pressure, 1));
  image->GetPointData()->AddArray(borrowed_array("solid", field.solid, 1));
  const std::vector<double> times{time};
  image->GetFieldData()->AddArray(borrowed_array("TimeValue", times, 1));

  const vtkNew<vtkXMLImageDataWriter> writer;
  mute(writer);
  writer->SetFileName(file.c_str());
  writer->SetInputData(image);
  writer->SetDataModeToAppended();
  writer->EncodeAppendedDataOff();
  writer->SetCompressorTypeToNone();
  writer->SetHeaderTypeToUInt64();
  writer->SetBlockSize(std::size_t{1} << 20);
  File(file, O_WRONLY | O_CREAT).truncate(0);  // Gives the system's reason if the file cannot be made.
  errno = 0;
  const bool written = writer->Write() != 0 && writer->GetErrorCode() == 0;
  const int reason = errno == EFBIG || errno == EDQUOT || errno == EIO ? errno : ENOSPC;
  if (!written || !has_closing_tag(file)) fail_on_file("write", file, reason);
}

template void write_image_file(const std::filesystem::path&, const Domain&, const FlowField<float>&,
                               const std::vector<std::string>&, double);
template void write_image_file(const std::filesystem::path&, const Domain&, const FlowField<double>&,
                               const std::vector<std::string>&, double);

PlacedField read_image_file(const std::filesystem::path& file) {
  if (!has_closing_tag(file)) throw Error(ExitCode::bad_input, file.string() + " is cut short");
  const vtkNew<vtkXMLImageDataReader> reader;
  mute(reader);
  reader->SetFileName(file.c_str());
  reader->Update();
  vtkImageData* image = reader->GetOutput();
  PlacedField placed;
  for (int axis = 0; axis < 3; ++axis) {
    placed.first_point[axis] = image->GetOrigin()[axis];
    placed.spacing[axis] = image->GetSpacing()[axis];
    placed.field.region.box.end[axis] = image->GetDimensions()[axis];
  }
  placed.field.velocity = values_of<double>(image, "velocity", 3, file);
  placed.field.pressure = values_of<double>(image, "pressure", 1, file);
  placed.field.solid = values_of<std::uint8_t>(image, "solid", 1, file);
  return placed;
}

}  // namespace ostro
