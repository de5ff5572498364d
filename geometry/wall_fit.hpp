// Quadratic fits to the fluid cells on one side of a surface.
#pragma once

#include <span>
#include <vector>

#include "geometry/neighbourhood.hpp"

namespace ostro {

/// The cells that a fit uses lie within this many cells of its point.
inline constexpr double fit_radius = 3.6;

/// Returns weights that give a field's value at the point. Where the cells are too few or too lopsided for a
/// quadratic, the fit is linear or constant.
std::vector<double> value_weights(std::span<const Neighbour> cells);

/// The same beside a wall with a model. The cells that such a wall cuts have false pressures, so this is a
/// linear fit to the others, or in a narrow gap the mean of all.
std::vector<double> value_weights_beyond_cuts(std::span<const Neighbour> cells);

/// Returns weights that give the derivative along `normal`, per cell, of a field that is zero at the point
/// and at the given offsets from it, all on the surface.
std::vector<double> slope_weights(std::span<const Neighbour> cells, std::span<const Vec3> surface,
                                  Vec3 normal);

}  // namespace ostro
