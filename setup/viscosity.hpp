// A viscosity that varies in space.
#pragma once

#include <array>
#include <functional>

#include "setup/case.hpp"

namespace ostro {

/// Kinematic, m^2/s. Throws Error (bad input) where it is not positive. One case serves one thread.
double viscosity_at(const Case& flow, Vec3 position);

/// The lowest and the highest among an even spread of the cells.
std::array<double, 2> viscosity_range(const Case& flow);

/// Visits the centres of at most `most` cells along each axis, evenly spread.
void for_each_sampled_cell(const Domain& domain, int most, const std::function<void(Vec3)>& visit);

}  // namespace ostro
