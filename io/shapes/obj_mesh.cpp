// Wavefront OBJ: the vertices and faces. Normals, textures and groups play no part.
#include <charconv>

#include "io/shapes/mesh_formats.hpp"
#include "io/shapes/mesh_text.hpp"

namespace ostro {

PolygonList read_obj(const InputFile& file) {
  MeshText text(file);
  if (!text.is_text()) file.refuse("is not an OBJ file: it is not text");
  text.use_obj_syntax();
  PolygonList polygons;
  std::vector<std::int64_t> face;
  while (text.next_line()) {
    const std::span<const std::string_view> words = text.words();
    if (words[0] == "v") polygons.vertices.push_back(text.vertex(1));
    if (words[0] != "f") continue;
    if (words.size() < 4) text.refuse_line("has a face that is cut short");
    face.clear();
    for (const std::string_view corner : words.subspan(1)) {
      std::int64_t index = 0;
      std::from_chars(corner.data(), corner.data() + corner.size(), index);  // It stops at a slash.
      if (index < 0) index += std::ssize(polygons.vertices) + 1;
      if (index < 1) text.refuse_line("has an index that names no vertex");
      face.push_back(index - 1);
    }
    polygons.add_face(face, file);
  }
  return polygons;
}

}  // namespace ostro
