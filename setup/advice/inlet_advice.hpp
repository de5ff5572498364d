// Warnings about an inlet's eddies that the grid or the inlet cannot hold.
#pragma once

#include <string>
#include <vector>

#include "setup/case.hpp"

namespace ostro {

/// Each warning starts with the key at fault.
std::vector<std::string> advise_on_inlets(const Case& flow);

}  // namespace ostro
