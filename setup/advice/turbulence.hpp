// Warnings about a grid that is far too coarse for its viscosity.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "setup/boundary_layers.hpp"
#include "setup/units/scaling.hpp"

namespace ostro {

/// Each warning starts with the key at fault.
std::vector<std::string> advise_on_turbulence(const Case& flow, const Scaling& scaling);

/// The layers are those of the walls that the fluid touches.
std::vector<std::string> advise_on_wall_models(const Case& flow, const Scaling& scaling,
                                               std::span<const BoundaryLayer> layers);

}  // namespace ostro
