// The part of a summary that the simulation tells without any monitor.
#pragma once

#include "run/monitors/monitor.hpp"

namespace ostro {

/// The state counts only for a body that moves.
void set_last_values(BodySummary& body, const ForceScale& scale, const BodyLoad& load,
                     const BodyState& state);

/// The last step's forces and coefficients, without statistics. The device is not asked.
std::vector<BodySummary> body_summaries(const RunPlan& plan, const Simulation& simulation,
                                        const FlowRecord& record);

/// Returns an entry for each spacing, from the coarsest on.
std::vector<LevelSummary> level_summaries(const Simulation& simulation);

/// Collective. For a flow that has diverged it also measures the totals and the ports, of which there is no
/// record.
Summary present_state(const RunPlan& plan, Simulation& simulation, const FlowRecord& record,
                      RunStatus status);

}  // namespace ostro
