#include "run/run_loop.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "run/monitors/field_averages.hpp"
#include "run/monitors/soundness.hpp"
#include "run/motion/departure.hpp"
#include "run/restart/checkpoint_timer.hpp"
#include "run/restart/resume.hpp"
#include "run/results/expectations.hpp"
#include "run/run_output.hpp"

namespace ostro {

/// It lives for one call of run_to_end(). Where ranks share the job, whatever a clock, a signal or a file
/// decides is shared before it is acted on.
class RunLoop {
 public:
  RunLoop(MonitoredFlow& flow, const RunCallbacks& callbacks, std::vector<std::string> warnings)
      : flow_(flow), callbacks_(callbacks), warnings_(std::move(warnings)) {}

  Summary run(RunDestination* destination);

 private:
  RunStatus step_to_end();
  [[nodiscard]] std::int64_t next_pause() const;
  /// Returns early for a stop or a departure, or for a checkpoint that the clock asks for.
  void advance_to(std::int64_t target);
  /// The steps of this loop in which the flow was not frozen.
  [[nodiscard]] std::int64_t flow_steps() const;
  void show_progress() const;
  void share_clocks();
  /// These two return false if the flow has diverged.
  bool look();
  bool write_due();
  void write_checkpoint();

  void start_in(RunDestination& destination);
  void resume_in(RunDestination& destination, const Checkpoint& checkpoint);
  void open_output(RunDestination& destination);
  Summary conclude(RunStatus status);
  void warn(const std::vector<std::string>& more);
  void warn_of_accuracy();

  MonitoredFlow& flow_;
  const RunCallbacks& callbacks_;
  std::vector<std::string> warnings_;  ///< All that have been given.
  const RunPlan& plan_ = flow_.plan();
  Simulation& simulation_ = flow_.simulation();
  Monitors& monitors_ = flow_.monitors();
  DepartureMonitor& departures_ = monitors_.departures();
  Ranks& ranks_ = *plan_.job.flow.execution.ranks;
  std::optional<RunOutput> output_;
  CheckpointTimer checkpoints_;
  std::int64_t first_step_ = 0, first_spared_ = 0;
  Stopwatch stepping_;
  bool stopping_ = false, has_run_a_while_ = false, has_warned_of_accuracy_ = false;
};

RunStatus RunLoop::step_to_end() {
  while (true) {
    if (const std::optional<RunStatus> status = monitors_.ending(simulation_); status) return *status;
    if (stopping_) return RunStatus::interrupted;
    if (!write_due()) return RunStatus::diverged;
    advance_to(next_pause());
    if (!look()) return RunStatus::diverged;
  }
}

std::int64_t RunLoop::next_pause() const {
  const std::int64_t step = simulation_.step();
  return std::min({monitors_.next_sample(step), monitors_.next_ending_test(step),
                   plan_.schedule.divergence.next_after(step), checkpoints_.next_after(step),
                   output_ ? output_->next_pause(step) : no_step});
}

void RunLoop::advance_to(std::int64_t target) {
  Simulation::StepObserver observer;
  if (plan_.has_step_records())
    observer = [this](const StepRecord& record) {
      monitors_.observe(record);
      if (output_) output_->tables().observe(record);
    };
  Pace& pace = flow_.pace();
  pace.steps_per_second = ranks_.each(pace.steps_per_second).front();
  do {
    const std::int64_t steps = pace.next_slice(simulation_, target - simulation_.step());
    pace.time(steps, [&] { departures_.advance(simulation_, steps, observer); });
    show_progress();
    if (output_) output_->keep_up();
    share_clocks();
  } while (simulation_.step() < target && !stopping_ && !checkpoints_.is_late() &&
           departures_.last_record() == nullptr);
}

std::int64_t RunLoop::flow_steps() const {
  return std::max<std::int64_t>(
      simulation_.step() - first_step_ - (simulation_.spared_steps() - first_spared_), 0);
}

void RunLoop::show_progress() const {
  RunProgress progress{simulation_.step(), plan_.last_step, simulation_.time()};
  const double mean_rate = double(progress.step - first_step_) / stepping_.seconds();
  progress.mlups =
      double(flow_steps()) * double(simulation_.execution().updated_cells) / stepping_.seconds() / 1e6;
  progress.seconds_left = double(progress.steps - progress.step) / mean_rate;
  if (const double distance = plan_.job.run.steady ? monitors_.distance_to_steady() : HUGE_VAL; distance < 1)
    progress.velocity_change = distance;
  callbacks_.progress(progress);
}

// All ranks go by the first one's clocks, and stop if any of them was asked to.
void RunLoop::share_clocks() {
  struct Clocks {
    double steps_per_second, stepping_seconds, seconds_since_checkpoint;
    bool stops;
  };
  const std::vector<Clocks> clocks =
      ranks_.each(Clocks{flow_.pace().steps_per_second, stepping_.seconds(), checkpoints_.seconds_waited(),
                         callbacks_.should_stop()});
  stopping_ = std::ranges::any_of(clocks, &Clocks::stops);
  flow_.pace().steps_per_second = clocks.front().steps_per_second;
  has_run_a_while_ = clocks.front().stepping_seconds >= 10;
  checkpoints_.note_wait(clocks.front().seconds_since_checkpoint);
}

bool RunLoop::look() {
  if (!flow_.look()) return false;
  const bool history_is_due = plan_.schedule.history.is_due(simulation_.step());
  if (history_is_due) warn_of_accuracy();
  if (output_ && departures_.last_record() == nullptr) {
    RunTables& tables = output_->tables();
    if (history_is_due) tables.add_history_row(simulation_, monitors_.history_cells());
    tables.add_due_probe_rows(simulation_);
    tables.approve();
  }
  return true;
}

bool RunLoop::write_due() {
  if (!output_ || simulation_.step() == first_step_) return true;
  output_->write_due();
  if (!checkpoints_.is_due(simulation_.step())) return true;
  if (!monitors_.measure(simulation_)) return false;
  write_checkpoint();
  return true;
}

void RunLoop::write_checkpoint() {
  if (!output_ || !checkpoints_.lacks(simulation_.step())) return;
  const Stopwatch writing;
  RunLedger& ledger = flow_.fill_ledger();
  output_->write_checkpoint(ledger);
  const auto is_of_this_flow = [&ledger](const Checkpoint& found) {
    return found.ledger.physics == ledger.physics;
  };
  flow_.replay().rewind_to(output_->root(), is_of_this_flow, ledger.step, writing.seconds());
  checkpoints_.note_written(ledger.step);
}

Summary RunLoop::run(RunDestination* destination) {
  warn(flow_.warnings());
  const Stopwatch opening;
  bool is_sound = true;
  if (destination != nullptr && destination->search.found) {
    resume_in(*destination, *destination->search.found);
  } else {
    if (destination != nullptr) start_in(*destination);
    is_sound = !flow_.has_diverged() && look();
    if (output_ && is_sound) output_->write_due();
  }
  flow_.add_setup_time(opening.seconds());

  first_step_ = simulation_.step();
  first_spared_ = simulation_.spared_steps();
  stepping_ = {};
  checkpoints_.restart_clock();
  const RunStatus status = is_sound ? step_to_end() : RunStatus::diverged;
  if (simulation_.step() > first_step_) {
    flow_.ledger().timed_steps = flow_steps();
    flow_.ledger().timed_seconds = stepping_.seconds();
  }

  Summary summary = conclude(status);
  warn(summary.warnings);
  if (has_ended(summary.status))
    judge_expectations(plan_.job, summary, output_ ? output_->root() / history_name : "");
  summary.warnings = warnings_;
  if (output_) {
    output_->write_summary(summary);
    warn(output_->write_slow_outputs(summary, monitors_.wall_means(), stopping_));
    summary.warnings = warnings_;
  }
  return summary;
}

void RunLoop::start_in(RunDestination& destination) {
  const Job& job = plan_.job;
  if (destination.earlier == EarlierRun::resume)
    callbacks_.note(fmt::format("{} holds no checkpoint yet: starting from step {}",
                                destination.root.string(), simulation_.step()));
  if (RunLedger::Start& start = flow_.ledger().start; !start.is_known) start = start_of(job);
  // A start from the flow in this very folder cannot be repeated once the folder has been cleared.
  std::error_code unknown;
  if (ranks_.any(job.initial_from &&
                 std::filesystem::equivalent(*job.initial_from, destination.root, unknown)))
    flow_.replay().forget();
  open_output(destination);
}

void RunLoop::resume_in(RunDestination& destination, const Checkpoint& checkpoint) {
  const bool has_other_reference = flow_.restore(checkpoint);
  const std::vector<std::string> averages_warnings =
      check_resumed_averages(checkpoint.ledger, plan_, simulation_);
  callbacks_.note(fmt::format("Resuming at step {} (t = {:.6g} s)", simulation_.step(), simulation_.time()));
  open_output(destination);
  if (has_other_reference) {
    callbacks_.note("The reference has changed, so cd and cl so far were computed again from the forces");
    if (output_) output_->tables().restate_history();
    write_checkpoint();  // The history has another length now.
  } else {
    checkpoints_.note_written(simulation_.step());
  }
  for (const std::string& fault : destination.search.faults)
    warn({fault + ". Going back to the previous checkpoint"});
  if (ranks_.is_first()) warn(start_warnings(checkpoint.ledger.start, plan_.job, destination.root));
  warn(averages_warnings);
  if (departures_.last_record() != nullptr)
    callbacks_.warning("the run cannot go on: " + departures_.summary().message);
}

void RunLoop::open_output(RunDestination& destination) {
  callbacks_.started();
  output_.emplace(destination, plan_, monitors_.history_cells(), simulation_, callbacks_);
  checkpoints_ = CheckpointTimer(plan_.job.checkpoint, plan_.schedule);
}

Summary RunLoop::conclude(RunStatus status) {
  if (status == RunStatus::diverged || !monitors_.measure(simulation_)) {
    if (output_) output_->note_divergence();
    flow_.trace_divergence(callbacks_.note);
    if (output_)
      callbacks_.note(fmt::format("The diverged flow is in {}", output_->write_diverged().string()));
    return flow_.measure(RunStatus::diverged);
  }
  if (output_) {
    // What follows the checkpoint belongs to the end of the run, and is taken back if the run is extended.
    output_->write_due();
    write_checkpoint();
    if (status != RunStatus::interrupted)
      output_->write_last_rows(monitors_.history_cells(), departures_.last_record());
    output_->tables().flush();
  }
  return flow_.measure(status);
}

void RunLoop::warn(const std::vector<std::string>& more) {
  for (const std::string& warning : add_warnings(warnings_, more)) callbacks_.warning(warning);
}

// A long run warns once on its way, so that the user can stop it early. It waits until the waves of a sudden
// start have faded. The summary has the warnings that hold at the end.
void RunLoop::warn_of_accuracy() {
  if (has_warned_of_accuracy_ || !has_run_a_while_ || 4 * simulation_.step() < plan_.last_step) return;
  has_warned_of_accuracy_ = true;
  const FlowRecord& record = monitors_.record();
  for (const std::string& warning :
       accuracy_warnings(plan_.job.flow, plan_.scaling, record.totals, record.ports))
    callbacks_.warning(fmt::format("at t = {:.4g} s: {}", simulation_.time(), warning));
}

Summary run_to_end(MonitoredFlow& flow, RunDestination* destination, const RunCallbacks& callbacks,
                   std::vector<std::string> warnings) {
  return RunLoop(flow, callbacks, std::move(warnings)).run(destination);
}

}  // namespace ostro
