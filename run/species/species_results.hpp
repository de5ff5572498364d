// The results of a species: its values, its flows and how well it is mixed.
#pragma once

#include "run/results/summary.hpp"
#include "run/startup_table.hpp"

namespace ostro {

/// Which results there are depends on the case alone, so a state that was not measured serves to name them.
/// `initial` is the range that the fluid held at the start.
ScalarResults species_results(const Species& species, const Scaling& scaling, ScalarState state,
                              const MeasuredRange& initial);

void add_species_rows(std::vector<TableRow>& rows, const ScalarResults& species, const Summary& summary);

}  // namespace ostro
