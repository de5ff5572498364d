// The cut links of an image whose voxels are the cells, found a word of the mask at a time.
#pragma once

#include <functional>
#include <span>
#include <vector>

#include "geometry/voxelize.hpp"

namespace ostro {

/// Returns whether the only body is an image with a voxel for each cell.
bool is_cellwise_image(const Domain& domain, std::span<const Body> bodies);

/// For such an image, returns the same links as cut_part() gives for the slabs, which are of whole rows and
/// in order.
std::vector<CutLink> image_links(const Domain& domain, const CellMask& solid,
                                 std::span<const Int3> velocities, std::span<const CellBox> slabs,
                                 const std::function<void(double)>& report);

}  // namespace ostro
