// The wall shear at and beside a case's ports.
#pragma once

#include <span>

#include "geometry/wall_stress.hpp"
#include "setup/case.hpp"

namespace ostro {

/// An opening's cap is no wall, and gets no shear. Beside a port a fit has cells on one side only, and those
/// that the port disturbs. So the wall there takes the shear of the nearest point that is clear of the port.
void mend_shear_at_ports(const Case& flow, const BodySurface& surface, std::span<WallStress> stresses);

}  // namespace ostro
