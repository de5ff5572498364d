#include "solver/physics/stagger_filter.hpp"

#include <algorithm>
#include <limits>

namespace ostro {
namespace {

constexpr std::int64_t steps_between_filters = 1920;

}  // namespace

// The ghosts of an interface damp the wave too, and so do the other wall rules and moving bodies.
StaggerFilter::StaggerFilter(Hierarchy& levels, std::optional<std::int64_t> nudge_step)
    : level_(levels.coarsest()),
      is_needed_(levels.size() == 1 && !has_moving_bodies(level_.flow()) && !level_.flow().bodies.empty() &&
                 !any_boundary(level_.flow(), &BoundaryKind::is_port) &&
                 level_.boundaries().wall_rule() == WallRule::central && !level_.machine().stores_moments),
      nudge_step_(nudge_step) {}

std::int64_t StaggerFilter::next_from(std::int64_t step) const {
  std::int64_t next = std::numeric_limits<std::int64_t>::max();
  if (!is_needed_) return next;
  if (std::ranges::any_of(level_.flow().bodies, &Body::slides)) next = round_up(step, steps_between_filters);
  for (const std::optional<std::int64_t> event : {nudge_step_, calm_step_}) {
    if (event && step <= *event + 1) next = std::min(next, *event + 1);
  }
  return next;
}

std::int64_t StaggerFilter::steps_left() const {
  return std::max<std::int64_t>(next_from(level_.step() + 1) - level_.step() - 1, 1);
}

// The walls' debts take their mean too, which keeps the mass.
void StaggerFilter::apply_if_due() const {
  if (next_from(level_.step()) != level_.step()) return;
  const int now = level_.current_buffer();
  for (std::size_t block = 0; block < level_.blocks().size(); ++block) {
    level_.machine().fields->take_mean(level_.view(block));
    const StoredField& memory = level_.boundary_memory();
    std::vector<double> values(level_.blocks()[block].links().memory_size), before(values.size());
    memory.array(block, now).download(std::as_writable_bytes(std::span(values)));
    memory.array(block, 1 - now).download(std::as_writable_bytes(std::span(before)));
    for (std::size_t k = 0; k < values.size(); ++k) values[k] = (values[k] + before[k]) / 2;
    memory.array(block, now).upload(std::as_bytes(std::span(values)));
  }
  level_.refresh_halos();
}

}  // namespace ostro
