// Meshes that are open sheets, such as terrain, and so do not say on which side the solid lies.
#pragma once

#include <optional>

#include "core/domain.hpp"
#include "geometry/body.hpp"

namespace ostro {

/// Returns whether the mesh is mainly a sheet, on which a lid would enclose a solid that nobody drew. A cup,
/// a dome, a pipe without ends and a flat sheet are not such meshes, unless the rim stands above the floor
/// all round the domain, as that of terrain does. The domain must be 3D.
bool is_open_sheet(const Body& body, const Domain& domain);

struct Ground {
  TriangleMesh mesh;
  /// A point in the domain at which the sheet ends above the floor, so that the ground has a vertical wall.
  std::optional<Vec3> cliff;
};

/// Returns the solid below a sheet, which gets vertical walls from its rims down to a floor under the domain.
/// Closed shells stay as they are. The domain must be 3D.
Ground ground_below(const TriangleMesh& sheet, const Domain& domain);

}  // namespace ostro
