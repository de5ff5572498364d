// Bodies as the grid sees them: solid cells, and the lattice links that surfaces cut.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "core/cell_mask.hpp"
#include "core/domain.hpp"
#include "core/progress.hpp"
#include "geometry/body.hpp"
#include "geometry/share.hpp"

namespace ostro {

/// A link from a fluid cell that meets a surface before it reaches the next cell's centre. That cell may be
/// fluid too, behind a thin plate; then its link back is cut as well. A link that leaves the box through a
/// face that is not periodic is listed only if it meets a surface strictly inside the box.
struct CutLink {
  Int3 cell;
  /// The distance from the cell's centre to the surface, as a share of the link's length.
  float fraction = 0.5F;
  std::uint16_t body = 0;
  std::uint8_t direction = 0;  ///< Index of the velocity that points from the cell toward the surface.
  /// The surface met is that of the body moved by this many box lengths along each periodic axis.
  Triple<std::int8_t> image;
};

struct BodyMeasures {
  /// The volume within the walls that its cut links give, in m^3 (m^2 in 2D). voxelize() gives 0 if it moves.
  double volume = 0;
  double frontal_area = 0;  ///< The area of its shadow along x, in m^2 (m in 2D).
};

/// `solid` and `links` are complete within Share::margin cells of the share, across periodic faces too, and
/// in the domain's coordinates. The rest is of the whole domain, and the same on all ranks.
struct Voxelization {
  CellMask solid;  ///< Cells whose centres lie in a body.
  /// They are sorted by z, y, x and direction. A cell has at most one in each direction.
  std::vector<CutLink> links;
  std::vector<BodyMeasures> bodies;
  std::vector<std::string> warnings;
  std::vector<Int3> velocities;  ///< CutLink::direction is an index into these.
  Share share;
  std::int64_t solid_cells = 0;

  [[nodiscard]] std::span<const CutLink> links_of(Int3 cell) const;
};

/// `velocities` are the lattice's: rest first, then in opposite pairs. The result does not depend on the
/// number of threads. Throws Error (bad input) for a body that misses the domain.
Voxelization voxelize(const Domain& domain, std::span<const Body> bodies, std::span<const Int3> velocities,
                      const Progress& progress = {});

/// This form is collective. Each rank gets the same bits as one process has there, and all throw the same
/// errors.
Voxelization voxelize(const Domain& domain, std::span<const Body> bodies, std::span<const Int3> velocities,
                      const Share& share, const Progress& progress = {});

}  // namespace ostro
