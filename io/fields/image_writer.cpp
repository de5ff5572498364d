#include "io/fields/image_writer.hpp"

#include <fmt/format.h>

namespace ostro {
namespace {

/// ParaView 5.11 and 5.12, linked to expat 2.6 or later as some distributions do, fail on appended data (VTK
/// issue 19258): expat puts off an unfinished tag until its length has doubled, and VTK, seeing no
/// AppendedData, parses the data as XML. VTK hands expat blocks of 4096 bytes, and the tag does double if a
/// block ends 18 bytes into it.
void pad_for_appended_tag(std::string& header) {
  constexpr std::size_t block_bytes = 4096, bytes_in_block = 18;
  header.append(block_bytes - (header.size() + bytes_in_block) % block_bytes, ' ');
}

}  // namespace

template <class Real>
void write_image_piece(NewFile& file, const Domain& domain, const ImagePiece<Real>& piece, double time) {
  std::vector<std::span<const std::byte>> blocks;
  std::size_t offset = 0;
  const auto append = [&](const auto& values) {
    std::string place = fmt::format(R"(format="appended" offset="{}"/>)", offset);
    offset += sizeof(std::uint64_t) + blocks.emplace_back(std::as_bytes(std::span(values))).size();
    return place;
  };
  const std::array times{time};
  const std::string time_place = append(times);
  std::string active, arrays;
  for (const NamedField<Real>& field : piece.fields) {
    if (field.name == "velocity") active += R"( Vectors="velocity")";
    if (field.name == "pressure") active += R"( Scalars="pressure")";
    arrays += fmt::format("        <DataArray type=\"Float{}\" Name=\"{}\" NumberOfComponents=\"{}\" {}\n",
                          8 * sizeof(Real), xml_text(field.name), field.components, append(field.values));
  }
  const Vec3 first = domain.center_of(piece.whole.box.begin);
  const Vec3 spacing = domain.spacing * to_real(piece.whole.stride);
  const Int3 low = piece.points.begin, high = piece.points.end - Int3{1, 1, 1};
  const std::string extent = fmt::format("{} {} {} {} {} {}", low.x, high.x, low.y, high.y, low.z, high.z);
  std::string header =
      fmt::format(R"(<VTKFile type="ImageData" version="1.0" byte_order="LittleEndian" header_type="UInt64">
  <ImageData WholeExtent="{}" Origin="{} {} {}" Spacing="{} {} {}" Direction="1 0 0 0 1 0 0 0 1">
    <FieldData>
      <DataArray type="Float64" Name="TimeValue" NumberOfTuples="1" {}
    </FieldData>
    <Piece Extent="{}">
      <PointData{}>
{}        <DataArray type="UInt8" Name="solid" {}
      </PointData>
    </Piece>
  </ImageData>
)",
                  extent, first.x, first.y, first.z, spacing.x, spacing.y, spacing.z, time_place, extent,
                  active, arrays, append(piece.solid));
  pad_for_appended_tag(header);
  file.write(header + "<AppendedData encoding=\"raw\">\n   _");
  for (const std::span<const std::byte> block : blocks) {
    const std::uint64_t size = block.size();
    file.write(std::as_bytes(std::span(&size, 1)));
    file.write(block);
  }
  file.write("\n  </AppendedData>\n</VTKFile>\n");
}

template void write_image_piece(NewFile&, const Domain&, const ImagePiece<float>&, double);
template void write_image_piece(NewFile&, const Domain&, const ImagePiece<double>&, double);

}  // namespace ostro
