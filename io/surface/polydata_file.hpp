// A surface and its stresses in VTK's XML PolyData format.
#pragma once

#include <span>
#include <string>

#include "geometry/wall_stress.hpp"

namespace ostro {

/// Returns the bytes of the file. VTK is not left to write it, since it misses the errors that closing
/// reports.
std::string polydata_text(const BodySurface& surface, std::span<const WallStress> stresses);

}  // namespace ostro
