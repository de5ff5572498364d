// Judgements on a running flow: is it sound, and does anything spoil the answer?
#pragma once

#include <string>
#include <vector>

#include "solver/simulation.hpp"

namespace ostro {

/// Whether all is finite and slower than half a cell a step.
bool is_sound(const FlowTotals& totals, const Units& units);

/// The largest difference of the lattice density between two ports.
double port_density_range(const Units& units, const FlowTotals& totals, const std::vector<PortFlow>& ports);

/// Warns of mass drift and density variation. Each warning names a key and a value to try.
std::vector<std::string> accuracy_warnings(const Case& flow, const Scaling& scaling, const FlowTotals& totals,
                                           const std::vector<PortFlow>& ports);

}  // namespace ostro
