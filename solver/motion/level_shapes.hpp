// The moving bodies that one level feels, on the host and on the device.
#pragma once

#include <vector>

#include "backend/motion/frame.hpp"
#include "geometry/moving/surface_points.hpp"
#include "solver/level/level.hpp"

namespace ostro {

struct LevelShape {
  int body = 0;  ///< Its number in Case::bodies.
  DistanceField distance;
  /// The markers that hold the fluid, which lie a little under the surface. See docs/internals/motion.md.
  std::vector<SurfacePoint> markers;
  bool is_light = false;  ///< A light free body has a firm core.
};

/// A level feels every body whose motion is prescribed, and the free ones that start in its active cells.
std::vector<LevelShape> shapes_on_level(const Case& whole, const Level& level);

/// These convert between SI units and the level's cells and steps.
BodyState to_lattice(const Level& level, const BodyState& state);
BodyState from_lattice(const Level& level, const BodyState& state);

}  // namespace ostro
