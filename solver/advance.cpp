#include "solver/advance.hpp"

#include <algorithm>

#include "solver/physics/stagger_filter.hpp"
#include "solver/step.hpp"

namespace ostro {

void advance_levels(Hierarchy& levels, const Companions& with, std::int64_t steps,
                    const StepObserver& observer) {
  const auto& [nudge, drive, scalars, freezer, bodies] = with;
  StaggerFilter filter(levels, nudge.step());
  while (steps > 0 && (freezer == nullptr || !freezer->frozen_since())) {
    nudge.apply_if_due(levels);
    if (drive != nullptr) drive->adjust_if_due();
    if (freezer != nullptr) filter.set_calm_step(freezer->calm_step());
    const std::int64_t to_test = freezer != nullptr ? freezer->steps_left() : steps;
    const int batch = int(std::min<std::int64_t>({steps, to_test, most_steps_in_batch(levels, scalars),
                                                  nudge.steps_left(levels), filter.steps_left(),
                                                  drive != nullptr ? drive->steps_left() : steps}));
    take_steps(levels, bodies, scalars, batch);
    filter.apply_if_due();
    steps -= batch;
    // A flow that freezes keeps the records of its last step.
    if (observer || steps == 0 || batch == to_test) report_steps(levels, bodies, batch, observer);
    if (freezer != nullptr) freezer->test_if_due();
  }
  while (steps > 0) {
    const int batch = int(std::min<std::int64_t>(steps, most_steps_in_batch(levels, scalars)));
    take_frozen_steps(levels, *scalars, batch);
    freezer->count_spared(batch);
    steps -= batch;
    report_frozen_steps(levels, batch, observer);
  }
  levels.coarsest().device().wait();
}

}  // namespace ostro
