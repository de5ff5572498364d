// The volumes from which the thermal law of the wall takes the fluid's value.
#pragma once

#include "solver/transport/mesh/face_parts.hpp"

namespace ostro {

/// Sets the sample of a face on a modelled wall, and leaves other faces alone. Its first volume must be this
/// rank's.
void choose_wall_sample(const MeshLevels& levels, FacePart& face);

}  // namespace ostro
