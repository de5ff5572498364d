// Sets the flow at step 0. The calls are collective.
#pragma once

#include "backend/motion/frame.hpp"
#include "solver/measure/flow_reader.hpp"
#include "solver/start/set_flow.hpp"

namespace ostro {

class MovingBodies;

/// Starts as the case's `initial` says, and adds to the warnings. `motion` is null unless a body moves.
void start_from_case(Hierarchy& levels, FlowReaders& readers, const MovingBodies* motion,
                     std::vector<std::string>& warnings);
/// The function is called from several threads.
void start_from_function(Hierarchy& levels, const FlowAt& flow_at);
/// Starts one level from the initial velocity and pressure that the case writes out. The bodies are in the
/// host's memory.
void start_from_formulas(Level& level, const BodyFrame& bodies = {});

}  // namespace ostro
