// A run from the opening of its folder to its last file.
#include <fmt/format.h>

#include <cmath>

#include "run/restart/restated_coefficients.hpp"
#include "run/restart/resume.hpp"
#include "run/run_loop.hpp"

namespace ostro {
namespace {

std::vector<std::string> start_warnings(const RunLedger::Start& start, const Job& job,
                                        const std::filesystem::path& folder) {
  const std::string hash = start_of(job).state_hash;
  std::error_code unknown;
  if (hash.empty() || start.state_hash.empty() || hash == start.state_hash ||
      std::filesystem::equivalent(start.folder, folder, unknown))
    return {};
  return {fmt::format("initial.from: {} holds another flow now than the one that this run started from",
                      start.folder)};
}

/// Every sample of a field has the same weight, so they must all stand for the same time.
void refuse_other_sampling(double saved_period, double period, double time, double time_step) {
  if (saved_period == 0 || std::abs(period - saved_period) <= 1e-9 * period) return;
  throw Error(
      ExitCode::bad_input,
      fmt::format("cannot resume: the time averages have a sample every {:g} steps, and would now get one "
                  "every {:g}. Set statistics.every to {:.12g}, or begin them anew with statistics.from at "
                  "{:.6g} or later",
                  saved_period, period, saved_period * time_step, time));
}

}  // namespace

Summary RunLoop::run(RunDestination* destination, const RunCallbacks& callbacks,
                     std::vector<std::string> warnings) {
  const auto warn = [&](const std::vector<std::string>& more) {
    for (const std::string& warning : add_warnings(warnings, more)) callbacks.warning(warning);
  };
  // However this call ends, the loop lets go of the folder and the callbacks.
  const auto leave = [](RunLoop* loop) {
    loop->output_.reset();
    loop->callbacks_ = {};
    loop->stopping_ = loop->checkpoint_is_late_ = loop->has_run_a_while_ = false;
  };
  const std::unique_ptr<RunLoop, decltype(leave)> visit(this, leave);
  callbacks_ = callbacks;
  warn(warnings_);

  const Stopwatch opening;
  if (destination != nullptr) {
    open_output(*destination);
    if (const std::optional<Checkpoint>& checkpoint = destination->search.found; checkpoint) {
      for (const std::string& fault : destination->search.faults)
        warn({fault + ". Going back to the previous checkpoint"});
      if (ranks_.is_first()) warn(start_warnings(checkpoint->ledger.start, job_, destination->root));
      if (checkpoint->ledger.has_averages && simulation_.averaged_samples() == 0)
        warn({schedule_.averages_fields
                  ? "statistics.from: the checkpoint's time averages began before it, so they begin anew"
                  : "output.fields: no field, image or profile asks for the checkpoint's time averages any "
                    "more, "
                    "so later checkpoints will not hold them"});
    }
  }
  const bool resumes = destination != nullptr && destination->search.found;
  const bool is_sound_at_first = !divergence_ && (resumes || look());
  if (output_ && is_sound_at_first && !resumes) output_->write_due();
  setup_seconds_ += opening.seconds();

  first_step_ = simulation_.step();
  stepping_ = since_checkpoint_ = {};
  const RunStatus status = is_sound_at_first ? step_to_end() : RunStatus::diverged;
  if (simulation_.step() > first_step_) {
    ledger_.timed_steps = simulation_.step() - first_step_;
    ledger_.timed_seconds = stepping_.seconds();
  }

  Summary summary = conclude(status);
  warn(summary.warnings);
  if (has_ended(summary.status)) judge(summary);
  summary.warnings = warnings;
  if (output_) {
    output_->write_summary(summary);
    warn(output_->write_slow_outputs(summary, stopping_));
    summary.warnings = warnings;
  }
  return summary;
}

void RunLoop::open_output(RunDestination& destination) {
  checkpoint_step_ = -1;
  bool has_other_scales = false;
  if (std::optional<Checkpoint>& checkpoint = destination.search.found; checkpoint) {
    has_other_scales = restate_coefficients(checkpoint->ledger, job_.flow, statistics_.scales());
    restore(*checkpoint);
    if (schedule_.averages_fields && simulation_.averaged_samples() > 0)
      refuse_other_sampling(checkpoint->ledger.sample_period, schedule_.samples.period(), simulation_.time(),
                            scaling_.units.time_step);
    checkpoint_step_ = simulation_.step();
    callbacks_.note(
        fmt::format("Resuming at step {} (t = {:.6g} s)", simulation_.step(), simulation_.time()));
  } else {
    if (destination.earlier == EarlierRun::resume)
      callbacks_.note(fmt::format("{} holds no checkpoint yet: starting from step {}",
                                  destination.root.string(), simulation_.step()));
    if (!ledger_.start.is_known) ledger_.start = start_of(job_);
    // A start from the flow in this very folder cannot be made again.
    std::error_code unknown;
    if (ranks_.any(job_.initial_from &&
                   std::filesystem::equivalent(*job_.initial_from, destination.root, unknown)))
      rewind_ = {};
  }
  callbacks_.started();
  output_.emplace(destination, job_, schedule_, simulation_, callbacks_);
  if (!has_other_scales) return;
  callbacks_.note("The reference has changed, so cd and cl so far were computed again from the forces");
  output_->tables().restate_history();
  checkpoint_step_ = -1;  // The history has another length now.
  write_checkpoint_now();
}

Summary RunLoop::conclude(RunStatus status) {
  if (status == RunStatus::diverged || !check_totals()) {
    if (output_) output_->note_divergence();
    if (!divergence_) find_divergence();
    if (output_)
      callbacks_.note(fmt::format("The diverged flow is in {}", output_->write_diverged().string()));
    return measure(RunStatus::diverged);
  }
  if (output_) {
    // What follows the checkpoint belongs to the end of the run, and is taken back if the run is extended.
    output_->write_due();
    write_checkpoint_now();
    if (status != RunStatus::interrupted) output_->write_last_rows(record_);
    output_->tables().flush();
  }
  return measure(status);
}

}  // namespace ostro
