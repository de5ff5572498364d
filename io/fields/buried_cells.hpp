// The finest level fills the inside of a body too, and that may be more cells than the whole flow has. So a
// snapshot keeps a coarser cell whole where it and its neighbours hold nothing but solid. It keeps none in a
// case whose bodies show a temperature.
#pragma once

#include <vector>

#include "core/cell_mask.hpp"

namespace ostro {

class Simulation;

/// Collective. Returns for each level the mask of such cells among those that finer levels cover.
std::vector<CellMask> buried_cells(const Simulation& simulation);

}  // namespace ostro
