// The two passes of the voxelizer over one box of cells. Boxes are independent of each other, and the
// result does not depend on how the domain is split into them.
#pragma once

#include <atomic>
#include <span>
#include <vector>

#include "geometry/scene.hpp"
#include "geometry/voxelize.hpp"

namespace ostro {

/// What the passes have found of one body.
struct BodyTally {
  std::atomic<std::int64_t> cells = 0;
  std::atomic<std::int64_t> rows = 0;  ///< Rows of a part that hold any of them.
  std::atomic<bool> crossed = false;   ///< Whether a link meets its surface.
};

/// Calls visit(body, runs) with the part's solid cells, for each body that may have any.
void for_each_solid(const Scene& scene, const CellBox& part,
                    const std::function<void(int, std::span<const Run>)>& visit);

/// Sets the part's solid cells. Parts that share no row may be filled at the same time. Only the
/// rows in `counted` add to the tallies.
void fill_part(const Scene& scene, const CellBox& part, CellMask& solid, std::span<BodyTally> tallies,
               const CellBox& counted = {});

/// Returns the cut links of the part's fluid cells, in order. `solid` must be filled for one cell around the
/// part.
std::vector<CutLink> cut_part(const Scene& scene, const CellBox& part, const CellMask& solid,
                              std::span<const Int3> velocities, std::span<BodyTally> tallies);

}  // namespace ostro
