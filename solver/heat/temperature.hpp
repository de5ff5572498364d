// The temperature, as a scalar that passes through conducting bodies and makes the fluid buoyant.
#pragma once

#include "solver/transport/scalar_model.hpp"

namespace ostro {

/// The case must have heat.
ScalarModel temperature_model(const Case& flow, const Heat& heat);

}  // namespace ostro
