// Where a flow blew up, and what to change.
#pragma once

#include <cstdint>

#include "run/results/summary.hpp"
#include "solver/simulation.hpp"

namespace ostro {

/// Takes a simulation that was put back to a sound state forward again: at full speed to `careful_from`, then
/// in small steps until the flow is first unsound, which is at `unsound_step` at the latest.
void replay_to_onset(Simulation& simulation, std::int64_t careful_from, std::int64_t unsound_step);

/// For an unsound flow. After a replay the place is the fastest cell. Otherwise it is the middle of the
/// ruined region or, if that is most of the domain, `last_fastest_cell`, from when the flow was still sound.
Divergence diagnose_divergence(Simulation& simulation, bool replayed, Int3 last_fastest_cell);

}  // namespace ostro
