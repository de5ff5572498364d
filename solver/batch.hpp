// Cuts a batch of steps into passes, and lets a GPU replay them as a graph.
#pragma once

#include <functional>

#include "solver/level/level.hpp"

namespace ostro {

/// Calls take_pass(pass) for as many passes of the level's full depth as fit, and then for single steps.
///
/// A GPU replays a batch that it has recorded, without calling `take_pass`. That function must therefore only
/// queue work on the device, and the work must follow from the graph's key: the number of steps and the
/// buffer that they start from. The keys are the device's, so finer levels are stepped from within
/// `take_pass`.
template <class TakePass>
void for_each_pass(Level& level, int steps, const TakePass& take_pass) {
  const int depth = level.steps_per_pass(), first_source = level.current_buffer();
  const auto queue_passes = [&] {
    level.rows().clear_tallies(steps);
    for (PassInBatch pass{first_source}; pass.row < steps; pass.row += pass.depth) {
      pass.depth = steps - pass.row >= depth ? depth : 1;
      take_pass(pass);
      pass.source = 1 - pass.source;
    }
  };
  if (level.ranks().count() == 1) {
    level.device().repeat(2 * steps + first_source, std::cref(queue_passes));
  } else {
    queue_passes();  // The host has a part in each exchange, which a GPU cannot record.
  }
  level.count_batch(steps, steps / depth + steps % depth);
}

}  // namespace ostro
