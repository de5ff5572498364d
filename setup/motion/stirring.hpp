// What a case's moving bodies mean for its drive.
#pragma once

#include "setup/case.hpp"

namespace ostro {

/// Whether the fluid would come to rest if the bodies that move were taken out. It needs such a body.
bool only_bodies_stir(const Case& flow);
/// Whether free bodies are let go in such a fluid. Their course in time is then the result.
bool has_released_bodies(const Case& flow);
bool has_prescribed_motion(const Case& flow);

}  // namespace ostro
