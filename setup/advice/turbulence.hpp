// Warnings about a grid that is far too coarse for its viscosity.
#pragma once

#include <string>
#include <vector>

#include "setup/units/scaling.hpp"

namespace ostro {

/// Each warning starts with the key at fault.
std::vector<std::string> advise_on_turbulence(const Case& flow, const Scaling& scaling);

}  // namespace ostro
