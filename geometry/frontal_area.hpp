// The shadow of a body.
#pragma once

#include "geometry/grid_shape.hpp"

namespace ostro {

/// Returns the area in square cells, or in 2D the width in cells. It comes from the true surface, so a plate
/// thinner than a cell has one too. Parts beyond the faces beside the stream are left out, unless they come
/// back as periodic images. `stream` is of unit length.
double frontal_area(const Shape& shape, const GridShape& on_grid, const Domain& domain,
                    Vec3 stream = {1, 0, 0});

}  // namespace ostro
