// A species' concentration, as a scalar that stays in the fluid, may decay, and does not act on the flow.
#pragma once

#include "solver/transport/scalar_model.hpp"

namespace ostro {

ScalarModel concentration_model(const Case& flow, std::size_t species);

}  // namespace ostro
