// The loop that takes many steps, in batches.
#pragma once

#include "solver/measure/step_records.hpp"
#include "solver/physics/bulk_drive.hpp"
#include "solver/start/nudge.hpp"
#include "solver/transport/flow_freezer.hpp"
#include "solver/transport/transport.hpp"

namespace ostro {

/// What goes along with the levels. Each pointer is null in a case that has no such part.
struct Companions {
  const Nudge& nudge;
  BulkDrive* drive = nullptr;
  Transport* scalars = nullptr;
  FlowFreezer* freezer = nullptr;
  MovingBodies* bodies = nullptr;
};

/// Collective. Takes any number of the coarsest level's steps and waits for them. The observer, if there is
/// one, sees each.
void advance_levels(Hierarchy& levels, const Companions& with, std::int64_t steps,
                    const StepObserver& observer);

}  // namespace ostro
