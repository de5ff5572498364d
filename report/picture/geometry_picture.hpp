// A PNG of the geometry as the grid sees it.
#pragma once

#include <filesystem>
#include <span>
#include <string>

#include "geometry/voxelize.hpp"
#include "setup/case.hpp"

namespace ostro {

/// Returns geometry.png in the folder, or geometry_2.png and so on, while the name is taken by a file that is
/// not a picture as write_geometry_picture left it.
std::filesystem::path geometry_picture_file(const std::filesystem::path& folder);

/// It takes the geometry of each level. A 3D case shows three cuts through its first body, and a refined case
/// closer views of its finer levels too. Moving bodies are followed for `duration` seconds. Returns the
/// picture's legend, as lines of text. Throws Error (machine failure) if the file cannot be written.
std::string write_geometry_picture(const std::filesystem::path& file, const Case& flow,
                                   std::span<const Voxelization* const> geometries, double duration = 0);

}  // namespace ostro
