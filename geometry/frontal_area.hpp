// The shadow of a body along x.
#pragma once

#include "geometry/grid_shape.hpp"

namespace ostro {

/// In square cells (cells in 2D), from the true surface, so a plate thinner than a cell has one too. Parts
/// beyond the domain's faces along y and z are left out, unless they come back as periodic images.
double frontal_area(const Shape& shape, const GridShape& on_grid, const Domain& domain);

}  // namespace ostro
