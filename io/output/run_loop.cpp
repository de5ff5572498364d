#include "io/output/run_loop.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <memory>

#include "io/output/monitors.hpp"
#include "io/output/resume.hpp"
#include "io/output/startup_table.hpp"

namespace ostro {
namespace {

constexpr double default_checkpoint_minutes = 30;
constexpr double seconds_between_answers = 0.2;  ///< To a signal, and for the progress bar.
constexpr double seconds_between_flushes = 1;
constexpr double seconds_between_rewind_points = 10;

Rewind rewind_to_memory(Simulation& simulation) {
  const auto state = std::make_shared<std::vector<std::byte>>();
  simulation.save_state(
      [&](std::span<const std::byte> bytes) { state->insert(state->end(), bytes.begin(), bytes.end()); });
  const auto restore = [state](Simulation& target) {
    std::size_t offset = 0;
    target.load_state([&](std::span<std::byte> bytes) {
      std::copy_n(state->begin() + std::ptrdiff_t(offset), bytes.size(), bytes.begin());
      offset += bytes.size();
    });
  };
  return {restore, 0, simulation.step()};
}

}  // namespace

RunLoop::RunLoop(const Job& job, const OutputFolder& folder, Simulation& simulation,
                 const RunCallbacks& callbacks)
    : job_(job),
      folder_(folder),
      simulation_(simulation),
      callbacks_(callbacks),
      scaling_(simulation.scaling()),
      schedule_(job, scaling_),
      first_step_(simulation.step()),
      last_step_(planned_steps(job, scaling_)),
      ledger_{.physics = physics_of(job, scaling_)},
      tables_(folder.root(), job, schedule_, simulation),
      forces_(simulation),
      snapshots_(folder, job, scaling_),
      sound_step_(first_step_),
      steps_per_second_(1e8 / double(volume(job.flow.domain.cells))) {
  const auto& probes = job.flow.probes;
  if (!job.flow.bodies.empty() || std::any_of(probes.begin(), probes.end(), std::mem_fn(&Probe::every_step)))
    observer_ = [this](const StepRecord& record) {
      forces_.observe(record);
      tables_.observe(record);
    };
}

void RunLoop::begin(Rewind rewind) {
  rewind_ = std::move(rewind);
  tables_.create();
  if (!look()) return;
  tables_.flush();
  snapshots_.write_due(simulation_);
}

void RunLoop::resume(const Checkpoint& checkpoint) {
  ledger_ = checkpoint.ledger;
  checkpoint_step_ = ledger_.step;
  rewind_ = {[checkpoint](Simulation& simulation) { checkpoint.restore(simulation); }, 0, ledger_.step};
  forces_.load(ledger_);
  snapshots_.reopen(ledger_);
  for (const std::string& warning : tables_.reopen(ledger_)) callbacks_.warning(warning);
}

Summary RunLoop::run() {
  stepping_ = since_checkpoint_ = since_rewind_point_ = {};
  RunStatus status = step_to_end();
  if (simulation_.step() > first_step_) {
    ledger_.timed_steps = simulation_.step() - first_step_;
    ledger_.timed_seconds = stepping_.seconds();
  }

  if (status == RunStatus::diverged || !check_totals()) {
    tables_.flush();
    Divergence divergence = find_divergence();
    const auto snapshot = folder_.root() / snapshots_.write_diverged(simulation_);
    snapshots_.finish();
    callbacks_.note(fmt::format("The diverged flow is in {}", snapshot.string()));
    Summary summary = measure(RunStatus::diverged);
    summary.divergence = std::move(divergence);
    return summary;
  }

  // What follows the checkpoint belongs to the end of the run, and is taken back if the run is extended.
  snapshots_.write_due(simulation_);
  write_checkpoint_now();
  if (status != RunStatus::interrupted) {
    snapshots_.write_all(simulation_);
    tables_.add_last_rows(simulation_, totals_, ledger_.velocity_change);
    tables_.approve();
  }
  tables_.flush();
  Summary summary = measure(status);
  snapshots_.finish();
  return summary;
}

RunStatus RunLoop::step_to_end() {
  while (true) {
    if (is_steady()) return RunStatus::steady;
    if (simulation_.step() >= last_step_) return RunStatus::finished;
    if (stopping_) return RunStatus::interrupted;
    if (simulation_.step() > first_step_) {
      snapshots_.write_due(simulation_);
      if (checkpoint_is_due()) {
        if (!check_totals()) return RunStatus::diverged;
        write_checkpoint_now();
      }
    }
    advance_to(next_pause());
    if (!look()) return RunStatus::diverged;
  }
}

std::int64_t RunLoop::next_pause() const {
  const std::int64_t step = simulation_.step();
  return std::min({last_step_, schedule_.divergence.next_after(step), schedule_.steadiness.next_after(step),
                   schedule_.checkpoint.next_after(step), tables_.next_pause(step),
                   snapshots_.next_pause(step)});
}

bool RunLoop::checkpoint_is_due() const {
  const CheckpointSettings& settings = job_.checkpoint;
  if (!settings.enabled) return false;
  if (schedule_.checkpoint.is_due(simulation_.step())) return true;
  return (settings.every_minutes || !settings.every_steps) &&
         since_checkpoint_.seconds() >= 60 * settings.every_minutes.value_or(default_checkpoint_minutes);
}

bool RunLoop::is_steady() const {
  const std::int64_t step = simulation_.step();
  if (!job_.run.steady || step == 0 || ledger_.velocity_change_step != step) return false;
  const double end = double(last_step_) * scaling_.units.time_step;
  return ledger_.velocity_change < *job_.run.steady &&
         has_constant_drive(job_.flow, 0.9 * simulation_.time(), end, *job_.run.steady);
}

void RunLoop::advance_to(std::int64_t target) {
  // Cutting the way into pieces by the clock changes no result: it only lets the run answer in time.
  do {
    const auto affordable = std::int64_t(std::min(steps_per_second_ * seconds_between_answers, 1e9));
    const std::int64_t preferred = std::max(simulation_.preferred_steps(), 1);
    const std::int64_t unit =
        affordable >= preferred ? preferred : std::max(simulation_.execution().steps_per_pass, 1);
    const std::int64_t steps =
        std::min(target - simulation_.step(), std::max(affordable / unit * unit, unit));
    const Stopwatch piece;
    simulation_.advance(steps, observer_);
    steps_per_second_ = double(steps) / std::max(piece.seconds(), 1e-9);

    RunProgress progress{simulation_.step(), last_step_, simulation_.time()};
    const double mean_rate = double(progress.step - first_step_) / stepping_.seconds();
    progress.mlups = mean_rate * double(simulation_.execution().updated_cells) / 1e6;
    progress.seconds_left = double(last_step_ - progress.step) / mean_rate;
    if (ledger_.velocity_change_step > 0) progress.velocity_change = ledger_.velocity_change;
    callbacks_.progress(progress);
    stopping_ = callbacks_.should_stop();
  } while (simulation_.step() < target && !stopping_ && !checkpoint_is_due());
}

bool RunLoop::check_totals() {
  if (totals_step_ == simulation_.step()) return true;
  const FlowTotals totals = simulation_.totals();
  if (!is_sound(totals, scaling_.units)) return false;
  totals_ = totals;
  totals_step_ = simulation_.step();
  return true;
}

bool RunLoop::look() {
  const std::int64_t step = simulation_.step();
  const bool history_is_due = schedule_.history.is_due(step);
  if (!(history_is_due ? check_totals() : simulation_.is_bounded())) return false;
  sound_step_ = step;

  if (step > 0 && schedule_.steadiness.is_due(step)) {
    const double span = double(step - ledger_.velocity_change_step) * scaling_.units.time_step;
    const double change = simulation_.velocity_change();
    ledger_.velocity_change = (std::isfinite(change) ? change : 1) * scaling_.reference_time() / span;
    ledger_.velocity_change_step = step;
  }
  if (history_is_due) {
    tables_.add_history_row(simulation_, totals_, ledger_.velocity_change);
    warn_of_accuracy();
    keep_rewind_point();
  }
  tables_.add_due_probe_rows(simulation_);
  tables_.approve();
  if (since_flush_.seconds() > seconds_between_flushes || tables_.waiting_bytes() > (4 << 20)) {
    tables_.flush();
    snapshots_.throw_if_failed();
    since_flush_ = {};
  }
  return true;
}

// Only a small grid, which is tested so seldom that a ruin fills it, is worth a copy in memory.
void RunLoop::keep_rewind_point() {
  if (schedule_.divergence.period() <= 480 || since_rewind_point_.seconds() < seconds_between_rewind_points)
    return;
  rewind_ = {};
  rewind_ = rewind_to_memory(simulation_);
  since_rewind_point_ = {};
}

// Once, so that a long run can be stopped early; and not before the waves of a sudden start have faded. What
// holds at the end goes into the summary.
void RunLoop::warn_of_accuracy() {
  if (warned_of_accuracy_ || 4 * simulation_.step() < last_step_ || stepping_.seconds() < 10) return;
  warned_of_accuracy_ = true;
  for (const std::string& warning : accuracy_warnings(job_.flow, scaling_, totals_, simulation_.ports()))
    callbacks_.warning(fmt::format("at t = {:.4g} s: {}", simulation_.time(), warning));
}

void RunLoop::write_checkpoint_now() {
  if (!job_.checkpoint.enabled || checkpoint_step_ == simulation_.step()) return;
  const Stopwatch writing;
  ledger_.step = checkpoint_step_ = simulation_.step();
  forces_.save(ledger_);
  tables_.save(ledger_);
  snapshots_.save(ledger_);
  write_checkpoint(folder_.root(), ledger_, simulation_);
  const auto restore = [root = folder_.root()](Simulation& simulation) {
    if (const CheckpointSearch search = find_checkpoint(root); search.found)
      search.found->restore(simulation);
  };
  rewind_ = {restore, writing.seconds(), ledger_.step};
  since_checkpoint_ = since_rewind_point_ = {};
}

}  // namespace ostro
