#include "solver/advance.hpp"

#include <algorithm>

#include "solver/physics/stagger_filter.hpp"
#include "solver/step.hpp"

namespace ostro {

void advance_levels(Hierarchy& levels, const Nudge& nudge, std::int64_t steps, const StepObserver& observer,
                    BulkDrive* drive, Transport* scalars) {
  const StaggerFilter filter(levels, nudge.step());
  while (steps > 0) {
    nudge.apply_if_due(levels);
    if (drive != nullptr) drive->adjust_if_due();
    const int batch =
        int(std::min<std::int64_t>({steps, most_steps_in_batch(levels, scalars), nudge.steps_left(levels),
                                    filter.steps_left(), drive != nullptr ? drive->steps_left() : steps}));
    take_steps(levels, scalars, batch);
    filter.apply_if_due();
    steps -= batch;
    if (observer || steps == 0) report_steps(levels, batch, observer);
  }
  levels.coarsest().device().wait();
}

}  // namespace ostro
