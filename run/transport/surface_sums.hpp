// From the faces that the ranks hold to the areas, means and extremes of each boundary.
#pragma once

#include <span>

#include "run/transport/scalar_state.hpp"
#include "solver/transport/readings.hpp"

namespace ostro {

/// Collective. The sums are exact, so neither the order of the faces nor their ranks change a bit.
void sum_over_surfaces(std::span<const SurfaceReading> faces, const Simulation& simulation,
                       std::span<BoundaryState> boundaries);

}  // namespace ostro
