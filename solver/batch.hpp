// Cuts a batch of steps into passes, and lets a GPU replay them as a graph.
#pragma once

#include <functional>

#include "solver/transport/transport.hpp"

namespace ostro {

/// Calls take_pass(pass) for as many passes of the coarsest level's full depth as fit, and then for single
/// steps. That function steps the finer levels too. If there are `scalars`, no pass spans a step of theirs.
///
/// A GPU replays a batch that it has recorded, without calling `take_pass`. That function must therefore only
/// queue work on the device, and the work must follow from the graph's key: the number of steps, the
/// buffer that they start from, and the scalars' part. A finer level takes an even number of steps, so its
/// buffer is always the same.
template <class TakePass>
void for_each_pass(Hierarchy& levels, Transport* scalars, int steps, const TakePass& take_pass) {
  Level& coarsest = levels.coarsest();
  const int depth = coarsest.steps_per_pass(), first_source = coarsest.current_buffer();
  const int key = 2 * (512 * steps + (scalars != nullptr ? scalars->prepare_batch(steps) : 0)) + first_source;
  const auto depth_from = [&](int row) {
    return steps - row >= depth && (scalars == nullptr || scalars->steps_until_due(row) >= depth) ? depth : 1;
  };
  const auto queue_passes = [&] {
    for (const Level& level : levels) level.rows().clear_tallies(steps * level.plan().substeps());
    for (PassInBatch pass{first_source}; pass.row < steps; pass.row += pass.depth) {
      pass.depth = depth_from(pass.row);
      take_pass(pass);
      pass.source = 1 - pass.source;
    }
  };
  // A GPU cannot record the host's part in an exchange, or in a force that is evaluated for each step.
  if (coarsest.ranks().count() > 1 || (levels.size() > 1 && coarsest.fluid().field_varies_in_time())) {
    queue_passes();
  } else {
    coarsest.device().repeat(key, std::cref(queue_passes));
  }
  int passes = 0;
  for (int row = 0; row < steps; row += depth_from(row)) ++passes;
  coarsest.count_batch(steps, passes);
  for (int number = 1; number < levels.size(); ++number) {
    const int own_steps = steps * levels[number].plan().substeps();
    levels[number].count_batch(own_steps, own_steps);
  }
  if (scalars != nullptr) scalars->finish_batch(steps);
}

/// Calls take_step(pass) for each step of a batch in which the levels stay in their buffers. The graphs of
/// such batches have negative keys.
template <class TakeStep>
void for_each_frozen_step(Hierarchy& levels, Transport& scalars, int steps, const TakeStep& take_step) {
  const Level& coarsest = levels.coarsest();
  const int key = 2 * (512 * steps + scalars.prepare_batch(steps)) + coarsest.current_buffer();
  const auto queue_steps = [&] {
    for (int row = 0; row < steps; ++row) take_step(PassInBatch{coarsest.current_buffer(), row});
  };
  if (coarsest.ranks().count() > 1) {
    queue_steps();
  } else {
    coarsest.device().repeat(-key, std::cref(queue_steps));
  }
  for (Level& level : levels) level.count_batch(steps * level.plan().substeps(), 0);
  scalars.finish_batch(steps);
}

}  // namespace ostro
