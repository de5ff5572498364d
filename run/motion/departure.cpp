#include "run/motion/departure.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>

#include "run/restart/ledger_entries.hpp"
#include "run/results/present_state.hpp"
#include "run/startup_table.hpp"

namespace ostro {
namespace {

bool can_depart(const Body& body) {
  return body.motion && (body.motion->free || body.motion->velocity != Vec3{} ||
                         !std::ranges::all_of(body.motion->displacement, &Course::is_zero));
}

/// The numbers of a list of plain structs, for a checkpoint's header.
template <class To, class From>
std::vector<To> repacked(const std::vector<From>& items) {
  std::vector<To> packed(items.size() * sizeof(From) / sizeof(To));
  if (!packed.empty())
    std::memcpy(static_cast<void*>(packed.data()), items.data(), packed.size() * sizeof(To));
  return packed;
}

}  // namespace

void DepartureMonitor::advance(Simulation& simulation, std::int64_t steps,
                               const Simulation::StepObserver& observer) {
  if (!has_moving_bodies(simulation.flow())) return simulation.advance(steps, observer);
  // A body that only turns can leave too, but then the run need not be held up for it.
  const int interval = plan_.schedule.steps_of_finest(48);
  const bool is_watched = std::ranges::any_of(simulation.flow().bodies, can_depart);
  const auto to_next_test = [&] { return interval - simulation.step() % interval; };
  // The solver knows of a departure before it shows the steps of that batch.
  const auto observe_until_departure = [&](const StepRecord& record) {
    if (departure_) return;
    observer(record);
    if (const std::optional<Departure> left = simulation.departure(); left && record.step >= left->step) {
      departure_ = left;
      last_ = record;
    }
  };
  while (steps > 0 && !departure_) {
    const std::int64_t part = std::min<std::int64_t>(steps, is_watched ? to_next_test() : 4096);
    simulation.advance(part, observe_until_departure);
    steps -= part;
  }
  // Where the flow ends must not depend on where the run happened to pause.
  if (departure_ && simulation.step() % interval != 0 && simulation.step() < plan_.last_step)
    simulation.advance(std::min(to_next_test(), plan_.last_step - simulation.step()));
}

DepartureSummary DepartureMonitor::summary() const {
  const Case& flow = plan_.job.flow;
  const auto [body, step, face, position] = departure_.value_or(Departure());
  DepartureSummary found{flow.bodies[body].name, face < 0 ? "" : face_names.at(face),
                         double(step) * plan_.scaling.units.time_step, position};
  const char* remedy = face < 0 ? "let an entry of refine cover all of its path"
                       : flow.bodies[body].is_free()
                           ? "lengthen the domain there, or close it with a wall, or make that axis periodic"
                           : "lengthen the domain there, or make that axis periodic";
  found.message = fmt::format(
      "'{}' left {} at t = {:.6g} s (step {}), at {} m, and that ended the run. To follow it further, {}",
      found.body, face < 0 ? "the cells of the size in which it started" : "the domain through " + found.face,
      found.time, step, format_vector(position, flow.domain.dimensions), remedy);
  return found;
}

std::optional<RunStatus> DepartureMonitor::ending(const Simulation& /*simulation*/,
                                                  const RecordSource& /*present_record*/) const {
  return departure_ ? std::optional(RunStatus::departed) : std::nullopt;
}

void DepartureMonitor::report(Simulation& /*simulation*/, const FlowRecord& /*record*/,
                              Summary& summary) const {
  if (!departure_) return;
  summary.departure = this->summary();
  for (std::size_t body = 0; body < summary.bodies.size(); ++body)
    set_last_values(summary.bodies[body], plan_.force_scales[body], last_.loads.at(body),
                    last_.states.at(body));
}

void DepartureMonitor::save(RunLedger& ledger) const {
  if (!departure_) return;
  const auto [body, step, face, position] = *departure_;
  save_entry(ledger, "departure",
             std::vector{double(body), double(step), double(face), position.x, position.y, position.z});
  save_entry(ledger, "departure_loads", repacked<double>(last_.loads));
  save_entry(ledger, "departure_states", repacked<double>(last_.states));
}

void DepartureMonitor::load(const RunLedger& ledger) {
  std::vector<double> saved, loads, states;
  load_entry(ledger, "departure", saved);
  load_entry(ledger, "departure_loads", loads);
  load_entry(ledger, "departure_states", states);
  departure_.reset();
  if (saved.size() != 6) return;
  departure_ = {std::size_t(saved[0]), std::int64_t(saved[1]), int(saved[2]), {saved[3], saved[4], saved[5]}};
  last_ = {
      .step = departure_->step, .loads = repacked<BodyLoad>(loads), .states = repacked<BodyState>(states)};
}

}  // namespace ostro
