// The stages in which the conducting bodies take one step. backend/transport/solid_tasks.hpp has the formula.
#pragma once

#include "solver/transport/device_mesh.hpp"

namespace ostro {

struct SolidStage {
  double back = 0, share = 1;
  double weight = 1;  ///< The share of the whole step for which its flows count.
};

/// Their number is odd, so the last writes the buffer that the fluid's step does.
std::vector<SolidStage> solid_stages(const DeviceMesh& mesh, const ScalarModel& heat, double duration);

}  // namespace ostro
