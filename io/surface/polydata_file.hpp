// A surface and its stresses in VTK's XML PolyData format.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "geometry/wall_stress.hpp"

namespace ostro {

/// The stresses of each point, averaged over time.
struct SurfaceMeans {
  std::vector<WallStress> stresses;
  double from = 0;  ///< The time of the first sample, s.
  std::int64_t samples = 0;
};

/// A number for each point of a surface, or for each tile.
struct SurfaceArray {
  std::string name;
  std::vector<double> values;
};

/// Squares, or in 2D lines, that share no points.
struct WallTiles {
  int corners = 4;
  std::vector<Vec3> points;
  std::vector<std::uint8_t> wetted;
};

/// These return the bytes of a file. VTK is not left to write it, since it misses the errors that closing
/// reports.
std::string polydata_text(const BodySurface& surface, std::span<const WallStress> stresses,
                          const std::optional<SurfaceMeans>& means = {},
                          std::span<const SurfaceArray> arrays = {}, std::span<const Vec3> velocities = {});
std::string tiles_text(const WallTiles& tiles, std::span<const SurfaceArray> arrays);

}  // namespace ostro
