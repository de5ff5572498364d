// Triangle meshes from STL, OBJ, PLY and VTP files.
#pragma once

#include <filesystem>

#include "core/error.hpp"
#include "geometry/body.hpp"

namespace ostro {

struct StoredMesh {
  TriangleMesh mesh;              ///< It keeps all the digits that the file has.
  bool single_precision = false;  ///< Whether the file holds its coordinates as 32-bit numbers.
};

/// The mesh is in the file's own units; geometry/placement.hpp moves it. Polygons are split into triangles
/// and equal vertices welded. Throws Error (bad input), at `where`, for a file that is missing, empty,
/// truncated or of another kind.
StoredMesh read_mesh(const std::filesystem::path& file, const Location& where = {});

}  // namespace ostro
