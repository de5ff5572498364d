// A surface and its stresses in VTK's XML PolyData format.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>

#include "geometry/wall_stress.hpp"

namespace ostro {

/// The stresses of each point, averaged over time.
struct SurfaceMeans {
  std::vector<WallStress> stresses;
  double from = 0;  ///< The time of the first sample, s.
  std::int64_t samples = 0;
};

/// Returns the bytes of the file. VTK is not left to write it, since it misses the errors that closing
/// reports.
std::string polydata_text(const BodySurface& surface, std::span<const WallStress> stresses,
                          const std::optional<SurfaceMeans>& means = {});

}  // namespace ostro
