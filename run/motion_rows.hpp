// What the start-up table says of the bodies that move.
#pragma once

#include "run/startup_table.hpp"

namespace ostro {

/// Says how each body moves, how fast, and how the grid resolves it. There are no rows without motion.
std::vector<TableRow> moving_body_rows(const Case& flow, const Scaling& scaling);

}  // namespace ostro
