// Where a flow blew up, and what to change.
#pragma once

#include "run/results/summary.hpp"
#include "solver/simulation.hpp"

namespace ostro {

/// Describes an unsound flow. After a replay the place is the fastest cell. Otherwise it is the middle of the
/// ruined region or, if that is most of the domain, `last_fastest_cell`, from when the flow was still sound.
Divergence diagnose_divergence(Simulation& simulation, bool replayed, Int3 last_fastest_cell);

}  // namespace ostro
