// The time step, and the loop that takes many of them.
#pragma once

#include "solver/measure/step_records.hpp"
#include "solver/physics/bulk_drive.hpp"
#include "solver/start/nudge.hpp"

namespace ostro {

/// Collective. Queues one batch, of at most Level::most_steps_in_batch() steps.
void take_steps(Level& level, int steps);

/// Collective. Takes any number of steps and waits for them. The observer, if there is one, sees each.
/// `drive` is null unless the case has a bulk velocity.
void advance_level(Level& level, const Nudge& nudge, std::int64_t steps, const StepObserver& observer,
                   BulkDrive* drive = nullptr);

}  // namespace ostro
