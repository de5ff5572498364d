#include "solver/step.hpp"

#include <algorithm>

#include "solver/batch.hpp"

namespace ostro {

// A pass takes one step or several, from one buffer into the other.
void take_steps(Level& level, int steps) {
  level.drive(steps);
  for_each_pass(level, steps, [&](const PassInBatch& pass) {
    level.collide_and_stream(pass);
    level.exchange_halos(pass);
  });
}

void advance_level(Level& level, const Nudge& nudge, std::int64_t steps, const StepObserver& observer,
                   BulkDrive* drive) {
  while (steps > 0) {
    nudge.apply_if_due(level);
    if (drive != nullptr) drive->adjust_if_due();
    const int batch = int(std::min<std::int64_t>({steps, level.most_steps_in_batch(), nudge.steps_left(level),
                                                  drive != nullptr ? drive->steps_left() : steps}));
    take_steps(level, batch);
    steps -= batch;
    if (observer || steps == 0) report_steps(level, batch, observer);
  }
  level.device().wait();
}

}  // namespace ostro
