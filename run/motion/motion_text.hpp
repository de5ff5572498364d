// The printed results of a body that moves or spins.
#pragma once

#include "run/results/summary.hpp"
#include "run/startup_table.hpp"

namespace ostro {

void add_motion_rows(std::vector<TableRow>& rows, const BodySummary& body, const Summary& summary);

}  // namespace ostro
