// Judgements on a running flow: is it sound, has it settled, does anything spoil the answer?
#pragma once

#include <string>
#include <vector>

#include "solver/simulation.hpp"

namespace ostro {

/// Whether all is finite and slower than half a cell a step.
bool is_sound(const FlowTotals& totals, const Units& units);

/// Whether what drives the flow stays the same, to a share `tolerance`, between two times. A flow whose
/// inflow is still to change, or repeats with the period of the checks, only looks steady.
bool has_constant_drive(const Case& flow, double from, double to, double tolerance);

/// About mass drift and density variation. Each names a key and a value to try.
std::vector<std::string> accuracy_warnings(const Case& flow, const Scaling& scaling, const FlowTotals& totals,
                                           const std::vector<PortFlow>& ports);

}  // namespace ostro
