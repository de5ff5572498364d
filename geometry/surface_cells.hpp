// The cells that the surfaces of a scene may pass through or touch.
#pragma once

#include <optional>
#include <vector>

#include "geometry/scene.hpp"

namespace ostro {

/// A body's surface, or one facet of it, near a cell.
struct NearSurface {
  Int3 cell;
  Instance instance;
  int facet = -1;  ///< It is -1 for a sphere, a cylinder or a box.
};

/// Returns the body in grid coordinates if it is a box with some thickness. In 2D it has no end along z.
std::optional<Box> solid_box_of(const Scene& scene, int body);

/// The rows must lie in one plane of the domain. The result is sorted by y, x, instance and facet. Images
/// have no part in it.
std::vector<NearSurface> surfaces_near(const Scene& scene, const CellBox& rows);

}  // namespace ostro
