// STL, as text or binary. The stored normals play no part.
#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "core/spelling.hpp"
#include "io/shapes/binary_number.hpp"
#include "io/shapes/mesh_formats.hpp"
#include "io/shapes/mesh_text.hpp"

namespace ostro {
namespace {

bool is_stl_keyword(std::string_view word, std::string_view keyword) {
  return std::ranges::equal(word, keyword, [](char a, char b) { return a == b || a == b - 'a' + 'A'; });
}

void require_endsolid(const InputFile& file) {
  const std::uint64_t size = file.checked_size();
  const std::string end = lower_case(file.bytes(size - std::min<std::uint64_t>(size, 4096), 4096));
  const std::size_t last = end.rfind("endsolid");
  if (last == std::string::npos || end.find("facet", end.find_first_of("\r\n", last)) != std::string::npos)
    file.refuse("is truncated: it ends without `endsolid`. Export or copy it again");
}

PolygonList read_text_stl(MeshText& text, const InputFile& file) {
  if (!text.next_line() || !is_stl_keyword(text.words()[0].substr(0, 5), "solid"))
    file.refuse("is not an STL file, or is truncated: it is text, but does not start with `solid`");
  require_endsolid(file);
  PolygonList polygons;
  std::vector<std::int64_t> face;
  bool in_loop = false;
  do {
    const std::span<const std::string_view> words = text.words();
    bool in_name = false;
    for (std::size_t at = 0; at < words.size(); ++at) {
      const auto is = [&](std::string_view keyword) { return is_stl_keyword(words[at], keyword); };
      // A solid's name runs to the end of its line, unless the facets follow on the same one.
      if (in_name && !(is("facet") && at + 4 < words.size() && is_stl_keyword(words[at + 1], "normal")))
        continue;
      in_name = is_stl_keyword(words[at].substr(0, 5), "solid") || is("endsolid");
      if (in_loop && (in_name || is("facet")))
        text.refuse_line("follows a facet whose last vertex or end is missing");
      if (is("vertex")) {
        face.push_back(std::ssize(polygons.vertices));
        polygons.vertices.push_back(text.vertex(at + 1));
        in_loop = true;
        at += 3;
      } else if (is("loop")) {
        in_loop = true;
      } else if (in_loop && (is("endloop") || is("endfacet"))) {
        if (face.size() < 3) text.refuse_line("ends a facet that lacks a vertex");
        polygons.add_face(face, file);
        face.clear();
        in_loop = false;
      }
    }
  } while (text.next_line());
  return polygons;
}

PolygonList read_binary_stl(const InputFile& file) {
  constexpr std::uint64_t header = 84;
  constexpr std::uint64_t record = 50;
  const std::uint64_t size = file.checked_size();
  if (size < header) file.refuse(fmt::format("is truncated: {} bytes are less than an STL header", size));
  const auto announced = std::uint64_t(BinaryNumber{.bytes = 4}.load(file.bytes(header - 4, 4).data()));
  const std::uint64_t held = (size - header) / record;
  if (held < announced) {
    file.refuse(fmt::format(
        "is truncated, or not an STL file: its header announces {} triangles ({} bytes), but it holds {} ({} "
        "bytes). Export or copy it again",
        announced, header + record * announced, held, size));
  }
  // Some programs leave the count out or get it wrong. Anything but whole records past the count is padding.
  const std::uint64_t count = announced == 0 || (size - header) % record == 0 ? held : announced;
  if (count > 350'000'000) file.refuse("has more than 350 million triangles. Export it more coarsely");

  PolygonList polygons{.single_precision = true};
  polygons.vertices.reserve(3 * count);
  polygons.corners.reserve(3 * count);
  std::ifstream stream(file.path, std::ios::binary);
  stream.seekg(header);
  constexpr BinaryNumber real{BinaryNumber::Kind::floating, 4};
  std::array<char, record> bytes{};
  for (std::int64_t first = 0; first < std::int64_t(3 * count); first += 3) {
    if (!stream.read(bytes.data(), record)) file.refuse("cannot be read to its end");
    for (const std::size_t at : {12, 24, 36})
      polygons.vertices.push_back(
          {real.load(&bytes[at]), real.load(&bytes[at + 4]), real.load(&bytes[at + 8])});
    polygons.add_face(std::array{first, first + 1, first + 2}, file);
  }
  return polygons;
}

}  // namespace

PolygonList read_stl(const InputFile& file) {
  MeshText text(file);
  // A binary file may start with "solid" too, but its triangle count has a zero or a control byte.
  return text.is_text() ? read_text_stl(text, file) : read_binary_stl(file);
}

}  // namespace ostro
