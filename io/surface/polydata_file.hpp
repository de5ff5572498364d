// A surface and its stresses in VTK's XML PolyData format.
#pragma once

#include <filesystem>
#include <span>

#include "geometry/wall_stress.hpp"

namespace ostro {

/// Throws Error (machine failure) if the file cannot be written, and leaves none behind.
void write_polydata(const BodySurface& surface, std::span<const WallStress> stresses,
                    const std::filesystem::path& file);

}  // namespace ostro
