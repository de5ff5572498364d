#include "run/monitored_flow.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "io/support/file_patterns.hpp"
#include "run/motion/departure.hpp"
#include "run/restart/restated_coefficients.hpp"
#include "run/restart/resume.hpp"
#include "run/restart/warm_start.hpp"
#include "run/results/expectations.hpp"

namespace ostro {

MonitoredFlow::MonitoredFlow(Job job, const Progress& progress, bool awaits_checkpoint)
    : job_(std::move(job)),
      simulation_(awaits_checkpoint ? Simulation(job_.flow, progress) : start_simulation(job_, progress)),
      plan_(job_, simulation_),
      monitors_(plan_),
      ledger_{.physics = physics_of(job_, plan_.scaling)},
      pace_{.seconds_per_slice = 0.2, .steps_per_second = 1e8 / cells_of_step(simulation_)},
      warnings_(job_.warnings) {
  for (const auto& more : {simulation_.geometry().warnings, simulation_.warnings(), plan_.review.warnings})
    warnings_.insert(warnings_.end(), more.begin(), more.end());
  simulation_.freeze_only_within(job_.run.steady.value_or(1));
  monitors_.prepare(simulation_);
  setup_seconds_ = setup_.seconds();
  const auto start_again = [this](Simulation& simulation) {
    { const Simulation freed = std::move(simulation); }  // There may be no room for two.
    simulation = start_simulation(job_, {});
    simulation.freeze_only_within(job_.run.steady.value_or(1));
  };
  replay_.rewind_by(start_again, 0, setup_seconds_);
}

void MonitoredFlow::step(std::int64_t steps) {
  if (steps < 0 || steps > no_step / 2)
    throw Error(ExitCode::bad_input, fmt::format("cannot take {} steps", steps));
  DepartureMonitor& departures = monitors_.departures();
  if (departures.last_record() != nullptr && steps > 0)
    throw Error(ExitCode::bad_input, "cannot go on: " + departures.summary().message);
  if (!divergence_ && !monitors_.has_sampled() && !look()) trace_divergence();
  Simulation::StepObserver observer;
  if (plan_.has_step_records()) observer = [this](const StepRecord& record) { monitors_.observe(record); };
  const std::int64_t target = simulation_.step() + steps;
  // A test costs a GPU a round trip, so a short call ends without one unless a force is no longer finite.
  const bool may_end_untested =
      double(steps) * cells_of_step(simulation_) < 1e8 && simulation_.execution().backend != "cpu";
  while (!divergence_ && simulation_.step() < target && departures.last_record() == nullptr) {
    const std::int64_t from = simulation_.step(), test = plan_.schedule.divergence.next_after(from);
    std::int64_t pause = std::min(target, monitors_.next_sample(from));
    // A test that is due shortly before a pause waits for it.
    if (test + plan_.schedule.steps_of_finest(240) <= pause) pause = test;
    const Stopwatch stepping;
    const std::int64_t spared = simulation_.spared_steps();
    departures.advance(simulation_, pause - from, observer);
    ledger_.timed_steps += simulation_.step() - from - (simulation_.spared_steps() - spared);
    ledger_.timed_seconds += stepping.seconds();
    pace_.steps_per_second =
        double(ledger_.timed_steps + simulation_.spared_steps()) / std::max(ledger_.timed_seconds, 1e-9);
    const auto is_ruined = [](const BodyLoad& load) { return !std::isfinite(dot(load.force, load.force)); };
    if (!look(test <= pause || !may_end_untested || std::ranges::any_of(simulation_.loads(), is_ruined)))
      trace_divergence();
  }
  if (divergence_) throw Error(ExitCode::diverged, divergence_->message);
}

bool MonitoredFlow::look(bool must_test) {
  const std::int64_t step = simulation_.step();
  if (const bool needs_record = monitors_.needs_record(step); needs_record || must_test) {
    if (!(needs_record ? monitors_.measure(simulation_) : simulation_.is_bounded())) return false;
    replay_.note_sound(step);
  }
  monitors_.sample(simulation_);
  if (plan_.schedule.history.is_due(step)) replay_.keep_rewind_point(simulation_, plan_.schedule);
  return true;
}

void MonitoredFlow::trace_divergence(const Note& note) {
  if (divergence_) return;
  divergence_ =
      replay_.trace(simulation_, plan_.schedule, pace_.steps_per_second, monitors_.record().totals, note);
}

bool MonitoredFlow::measure_present_step() {
  if (!divergence_ && (monitors_.has_sampled() || look()) && monitors_.measure(simulation_)) return true;
  trace_divergence();
  return false;
}

void MonitoredFlow::require_sound() {
  measure_present_step();
  if (divergence_) throw Error(ExitCode::diverged, divergence_->message);
}

Summary MonitoredFlow::summary() {
  Summary summary =
      measure(measure_present_step() ? monitors_.ending(simulation_).value_or(RunStatus::running)
                                     : RunStatus::diverged);
  if (has_ended(summary.status)) judge_expectations(job_, summary);
  std::vector<std::string> warnings;
  add_warnings(warnings, warnings_);
  add_warnings(warnings, summary.warnings);
  summary.warnings = warnings;
  return summary;
}

Summary MonitoredFlow::measure(RunStatus status) {
  Summary summary = monitors_.summarize(simulation_, status);
  summary.divergence = divergence_;
  summary.seconds = ledger_.timed_seconds;
  summary.setup_seconds = setup_seconds_;
  summary.updates = ledger_.timed_steps * summary.execution.updated_cells;
  if (summary.seconds > 0) summary.mlups = double(summary.updates) / summary.seconds / 1e6;
  return summary;
}

void MonitoredFlow::note_changes(const Job& changed, std::vector<std::string> settings) {
  if (changed.physics != job_.physics) {
    replay_.forget();
    monitors_.settling().note_change(simulation_.step());
  }
  const Execution execution = job_.flow.execution;
  job_.flow = changed.flow;
  job_.flow.execution = execution;
  job_.physics = changed.physics;
  job_.resolved_yaml = changed.resolved_yaml;
  ledger_.physics = physics_of(job_, plan_.scaling);
  ledger_.settings = std::move(settings);
}

RunLedger& MonitoredFlow::fill_ledger() {
  ledger_.step = simulation_.step();
  note_parts(job_.flow, ledger_);
  if (!ledger_.start.is_known) ledger_.start = start_of(job_);
  monitors_.save(ledger_);
  return ledger_;
}

std::shared_ptr<const SavedRun> MonitoredFlow::snapshot() {
  require_sound();
  return std::make_shared<SavedRun>(fill_ledger(), simulation_);
}

void MonitoredFlow::save_checkpoint(const std::filesystem::path& file) {
  Ranks& ranks = *job_.flow.execution.ranks;
  const bool is_in_the_way =
      ranks.is_first() && name_is_taken(file) && size_and_time_of(file).size != 0 && !is_checkpoint(file);
  if (ranks.any(is_in_the_way))
    throw Error(ExitCode::bad_input, "is not a checkpoint, and is left as it is; name another file",
                {file.string()});
  require_sound();
  // Such a file belongs to no folder's tables and snapshots.
  ledger_.table_bytes.clear();
  ledger_.snapshots.clear();
  write_checkpoint(fill_ledger(), simulation_,
                   [&](const FileContent& content) { write_atomically(file, content); });
}

bool MonitoredFlow::adopt(RunLedger ledger, const std::string& source,
                          const std::function<void()>& load_flow) {
  refuse_other_flow(ledger, ledger_.physics, job_.flow, source);
  const bool has_other_reference = restate_coefficients(ledger, job_.flow, plan_.force_scales);
  load_flow();
  ledger_ = std::move(ledger);
  monitors_.load(ledger_);
  replay_.note_sound(ledger_.step);
  divergence_.reset();
  return has_other_reference;
}

void MonitoredFlow::restore(const std::shared_ptr<const SavedRun>& saved) {
  if (!saved) throw Error(ExitCode::bad_input, "there is no saved run to restore");
  adopt(saved->ledger, "the saved run", [&] { saved->restore(simulation_, plan_.schedule.averages_fields); });
  replay_.rewind_to(saved);
}

bool MonitoredFlow::restore(const Checkpoint& checkpoint) {
  const bool has_other_reference = adopt(checkpoint.ledger, checkpoint.file.string(), [&] {
    checkpoint.restore(simulation_, plan_.schedule.averages_fields);
  });
  // The physics in a file of an earlier format has other keys, and cannot be compared as it stands.
  const auto is_unchanged = [this, step = ledger_.step](const Checkpoint& found) {
    return found.ledger.step == step &&
           (found.ledger.physics == ledger_.physics || found.format < state_format);
  };
  replay_.rewind_to(checkpoint.file, is_unchanged, ledger_.step);
  return has_other_reference;
}

std::vector<std::string> add_warnings(std::vector<std::string>& warnings,
                                      const std::vector<std::string>& more) {
  std::vector<std::string> added;
  for (const std::string& warning : more)
    if (std::ranges::find(warnings, warning) == warnings.end())
      warnings.push_back(added.emplace_back(warning));
  return added;
}

}  // namespace ostro
