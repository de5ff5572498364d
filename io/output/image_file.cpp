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

/// VTK's reader hands the XML to expat in blocks of this size.
constexpr std::size_t xml_block_bytes = 4096;

/// ParaView 5.11 and 5.12, linked to expat 2.6 or later as some distributions do, fail on appended data (VTK
/// issue 19258): expat puts off an unfinished tag until its length has doubled, and VTK, seeing no
/// AppendedData, parses the data as XML. The tag does double if a block ends 18 bytes into it, so it is moved
/// there. The room comes from a component name of one block of blanks, which is removed; the data stay put.
void move_appended_tag(const std::filesystem::path& path) {
  constexpr std::string_view tag = R"(<AppendedData encoding="raw">)";
  constexpr std::size_t tag_offset = xml_block_bytes - 18;
  const std::string room = " ComponentName0=\"" + std::string(xml_block_bytes, ' ') + '"';
  File file(path, O_RDWR);
  std::string header(std::min<std::int64_t>(file.size(), 2 * xml_block_bytes), '\0');
  file.read(0, std::as_writable_bytes(std::span(header)));
  const std::size_t room_at = header.find(room);
  const std::size_t tag_at = header.find(tag);
  // A header of another layout is left alone: it is valid as it is.
  if (room_at == std::string::npos || tag_at == std::string::npos || tag_at > tag_offset + room.size())
    return;
  header.resize(tag_at);
  header.erase(room_at, room.size());
  header.resize(tag_offset, ' ');
  header += tag;
  header.resize(tag_at + tag.size(), ' ');
  file.write(header);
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
  const auto time_array = borrowed_array("TimeValue", times, 1);
  time_array->SetComponentName(0, std::string(xml_block_bytes, ' ').c_str());  // For move_appended_tag.
  image->GetFieldData()->AddArray(time_array);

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
  move_appended_tag(file);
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
