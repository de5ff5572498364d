#include "solver/step.hpp"

#include <algorithm>

#include "solver/batch.hpp"
#include "solver/refine/interface.hpp"

namespace ostro {
namespace {

/// A pass takes one step or several, from one buffer into the other. The finer levels take two for each.
void take_pass(Hierarchy& levels, const MovingBodies* bodies, Level& level, const PassInBatch& pass) {
  const auto half_of = [&](const Interface* inner, int half) {
    return PassInBatch{(inner->fine().current_buffer() + half) % 2, 2 * pass.row + half};
  };
  const auto own_step = [&] {
    if (pass.row > 0) level.drive_zone(pass.row);
    level.collide_and_stream(pass);
    level.exchange_halos(pass);
    if (bodies != nullptr) bodies->drive_fluid(level, pass);
    if (const Interface* outer = levels.outer_interface_of(level)) outer->count_crossing_mass(level, pass);
    for (const Interface* inner : levels.interfaces_of(level)) inner->count_crossing_mass(level, pass);
  };
  const auto finer_steps = [&] {
    for (const Interface* inner : levels.interfaces_of(level)) {
      take_pass(levels, bodies, inner->fine(), half_of(inner, 0));
      inner->repeat_ghosts(half_of(inner, 0));
      take_pass(levels, bodies, inner->fine(), half_of(inner, 1));
    }
  };
  levels.side_by_side(level, std::cref(own_step), std::cref(finer_steps));
  for (const Interface* inner : levels.interfaces_of(level)) inner->exchange(pass, half_of(inner, 1));
}

}  // namespace

void take_steps(Hierarchy& levels, MovingBodies* bodies, Transport* scalars, int steps) {
  levels.prepare_batch();
  if (bodies != nullptr) bodies->prepare_batch(steps);
  for (Level& level : levels) level.drive(steps * level.plan().substeps());
  for_each_pass(levels, scalars, steps, [&](const PassInBatch& pass) {
    if (scalars != nullptr) scalars->step_if_due(pass);
    take_pass(levels, bodies, levels.coarsest(), pass);
  });
  if (bodies != nullptr) bodies->finish_batch(steps);
}

void take_frozen_steps(Hierarchy& levels, Transport& scalars, int steps) {
  for (Level& level : levels) level.drive(steps * level.plan().substeps());
  for_each_frozen_step(levels, scalars, steps,
                       [&](const PassInBatch& next) { scalars.step_if_due(next, false); });
}

int most_steps_in_batch(const Hierarchy& levels, const Transport* scalars) {
  int steps = levels.coarsest().most_steps_in_batch();
  for (const Level& level : levels)
    steps = std::min(steps, level.most_steps_in_batch() / level.plan().substeps());
  return scalars != nullptr ? int(std::min<std::int64_t>(steps, scalars->steps_left())) : steps;
}

}  // namespace ostro
