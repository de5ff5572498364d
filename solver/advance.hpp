// The loop that takes many steps, in batches.
#pragma once

#include "solver/measure/step_records.hpp"
#include "solver/physics/bulk_drive.hpp"
#include "solver/start/nudge.hpp"
#include "solver/transport/transport.hpp"

namespace ostro {

/// Collective. Takes any number of the coarsest level's steps and waits for them. The observer, if there is
/// one, sees each. `drive` is null unless the case has a bulk velocity, and `scalars` unless it has any.
void advance_levels(Hierarchy& levels, const Nudge& nudge, std::int64_t steps, const StepObserver& observer,
                    BulkDrive* drive, Transport* scalars);

}  // namespace ostro
