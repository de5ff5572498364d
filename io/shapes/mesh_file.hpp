// Triangle meshes from STL and OBJ files.
#pragma once

#include <filesystem>

#include "core/error.hpp"
#include "geometry/body.hpp"

namespace ostro {

/// Reads .stl (ASCII or binary) or .obj, in the file's own units; geometry/placement.hpp moves the result.
/// Polygons are split into triangles and equal vertices welded. Throws Error (bad input), at `where`, for a
/// file that is missing, empty, truncated or of another kind.
TriangleMesh read_mesh(const std::filesystem::path& file, const Location& where = {});

}  // namespace ostro
