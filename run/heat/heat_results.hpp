// The results of heat: temperatures, heat flows, Nusselt numbers and thermal resistances.
#pragma once

#include "run/results/summary.hpp"
#include "run/startup_table.hpp"

namespace ostro {

/// Which results there are depends on the case alone, so a state that was not measured serves to name them.
ScalarResults heat_results(const Case& flow, const Scaling& scaling, ScalarState state);

void add_heat_rows(std::vector<TableRow>& rows, const ScalarResults& heat, const Summary& summary);

/// Adds the doubts that are particular to heat.
void check_heat(const ScalarResults& heat, const Case& flow, Trust& trust);

}  // namespace ostro
