// The printed results of a body that moves or spins.
#pragma once

#include "run/results/summary.hpp"
#include "run/startup_table.hpp"

namespace ostro {

/// The whole turns that a rotor's means cover. One period of several drives may hold more than one.
int turns_in_means(const BodySummary& rotor, const Summary& summary);

void add_motion_rows(std::vector<TableRow>& rows, const BodySummary& body, const Summary& summary);

}  // namespace ostro
