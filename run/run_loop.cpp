#include "run/run_loop.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "run/monitors/soundness.hpp"
#include "run/restart/resume.hpp"
#include "run/restart/warm_start.hpp"
#include "run/startup_table.hpp"

namespace ostro {
namespace {

constexpr double default_checkpoint_minutes = 30;
constexpr double seconds_between_answers = 0.2;  ///< To a signal, and for the progress bar.

}  // namespace

RunLoop::RunLoop(Job job, const Progress& progress, bool awaits_checkpoint)
    : job_(std::move(job)),
      ranks_(*job_.flow.execution.ranks),
      simulation_(awaits_checkpoint ? Simulation(job_.flow, progress) : start_simulation(job_, progress)),
      scaling_(simulation_.scaling()),
      schedule_(job_, scaling_),
      last_step_(planned_steps(job_, scaling_)),
      warnings_(job_.warnings),
      ledger_{.physics = physics_of(job_, scaling_)},
      review_(review_case(job_.flow, scaling_, simulation_.geometry())),
      settling_(job_, simulation_, last_step_),
      permeameter_(simulation_, review_.has_open_path && !settling_.rhythm()),
      statistics_(job_, simulation_, settling_),
      dissipation_(scaling_),
      steps_per_second_(1e8 / double(volume(job_.flow.domain.cells))) {
  for (const auto& more : {simulation_.geometry().warnings, simulation_.warnings(), review_.warnings})
    warnings_.insert(warnings_.end(), more.begin(), more.end());
  if (!job_.flow.bodies.empty() || std::ranges::any_of(job_.flow.probes, &Probe::every_step))
    observer_ = [this](const StepRecord& record) {
      statistics_.observe(record);
      if (output_) output_->tables().observe(record);
    };
  if (schedule_
          .averages_fields) {  // If they do not fit in memory, that is to show now and not hours from now.
    simulation_.add_to_averages();
    simulation_.clear_averages();
  }
  setup_seconds_ = setup_.seconds();
  const auto restart = [this](Simulation& simulation) {
    { const Simulation freed = std::move(simulation); }  // There may be no room for two.
    simulation = start_simulation(job_, {});
  };
  rewind_ = {restart, setup_seconds_, 0};
}

void RunLoop::step(std::int64_t steps) {
  if (steps < 0 || steps > no_step / 2)
    throw Error(ExitCode::bad_input, fmt::format("cannot take {} steps", steps));
  if (!divergence_ && measured_step_ < 0 && !look()) find_divergence();
  const std::int64_t target = simulation_.step() + steps;
  // A test costs a GPU a round trip, which short calls are spared unless their forces give cause.
  const bool may_end_untested = double(steps) * double(volume(job_.flow.domain.cells)) < 1e8 &&
                                simulation_.execution().backend != "cpu";
  while (!divergence_ && simulation_.step() < target) {
    const std::int64_t from = simulation_.step(), test = schedule_.divergence.next_after(from);
    std::int64_t pause = std::min(target, next_measurement());
    if (test + 240 <= pause) pause = test;  // A test shortly before a pause waits for it.
    const Stopwatch piece;
    simulation_.advance(pause - from, observer_);
    ledger_.timed_steps += pause - from;
    ledger_.timed_seconds += piece.seconds();
    steps_per_second_ = double(ledger_.timed_steps) / std::max(ledger_.timed_seconds, 1e-9);
    const auto is_ruined = [](const BodyLoad& load) { return !std::isfinite(dot(load.force, load.force)); };
    if (!look(test <= pause || !may_end_untested || std::ranges::any_of(simulation_.loads(), is_ruined)))
      find_divergence();
  }
  if (divergence_) throw Error(ExitCode::diverged, divergence_->message);
}

std::int64_t RunLoop::next_measurement() const {
  const std::int64_t step = simulation_.step();
  const auto mark = std::ranges::upper_bound(schedule_.marks, step);
  return std::min({schedule_.history.next_after(step), schedule_.steadiness.next_after(step),
                   schedule_.samples.next_after(step), mark == schedule_.marks.end() ? no_step : *mark});
}

bool RunLoop::check_totals() {
  const std::int64_t step = simulation_.step();
  if (record_step_ == step) return true;
  const FlowTotals totals = simulation_.totals();
  if (!is_sound(totals, scaling_.units)) return false;
  record_ = {totals, measure_ports(simulation_), dissipation_.from_energy(step, totals).value,
             dissipation_.viscous(step, totals).value, ledger_.velocity_change};
  record_.permeability = permeameter_.measure(simulation_, totals, record_.ports);
  record_step_ = step;
  return true;
}

bool RunLoop::look(bool must_test) {
  const std::int64_t step = simulation_.step();
  const bool history_is_due = schedule_.history.is_due(step);
  if (history_is_due || schedule_.samples.is_due(step) || std::ranges::binary_search(schedule_.marks, step)) {
    if (!check_totals()) return false;
    sound_step_ = step;
  } else if (must_test) {
    if (!simulation_.is_bounded()) return false;
    sound_step_ = step;
  }
  if (measured_step_ != step) take_measurements();
  if (history_is_due) {
    warn_of_accuracy();
    keep_rewind_point();
  }
  if (output_) {
    RunTables& tables = output_->tables();
    if (history_is_due) tables.add_history_row(simulation_, record_);
    tables.add_due_probe_rows(simulation_);
    tables.approve();
  }
  return true;
}

void RunLoop::take_measurements() {
  const std::int64_t step = measured_step_ = simulation_.step();
  if (step > 0 && schedule_.steadiness.is_due(step)) {
    settling_.test(simulation_, ledger_);
    record_.velocity_change = ledger_.velocity_change;
  }
  if (schedule_.history.is_due(step)) dissipation_.add(step, record_.totals);
  if (step > 0 && schedule_.samples.is_due(step)) {
    statistics_.add_sample(simulation_, record_);
    if (schedule_.averages_fields) average_fields();
  }
  if (std::ranges::binary_search(schedule_.marks, step))
    ledger_.marked_rows[step] = history_values(job_, record_, simulation_.loads(), statistics_.scales());
}

// Sums on the device cannot give back their early samples. So with an automatic start they begin at once, and
// begin again whenever they prove to hold some of the transient; but the last quarter of a run is always
// kept.
void RunLoop::average_fields() {
  const std::int64_t step = simulation_.step();
  const std::optional<Rhythm> rhythm = settling_.rhythm();
  const bool has_period_left =
      !rhythm || rhythm->periods_between(double(step) - schedule_.samples.period(), double(last_step_)) > 0;
  if (const std::optional<double> from = job_.run.statistics_from; from) {
    if (step < steps_for(*from, scaling_.units.time_step)) return;
  } else if (step >= ledger_.next_settling_test && 4 * step <= 3 * last_step_ && has_period_left) {
    ledger_.next_settling_test = step + step / 3;
    if (simulation_.averaged_samples() > 0 && statistics_.transient_lasted_past(ledger_.averages_from))
      simulation_.clear_averages();
  }
  if (rhythm && !continues_periods(*rhythm)) return;
  if (simulation_.averaged_samples() == 0) ledger_.averages_from = step;
  simulation_.add_to_averages();
}

// A period is begun only if the run will complete it. If the run is then extended, the sums wait for the
// phase at which they stopped.
bool RunLoop::continues_periods(const Rhythm& rhythm) const {
  const auto step = double(simulation_.step());
  const double spacing = schedule_.samples.period(),
               summed = double(simulation_.averaged_samples()) * spacing;
  if (summed == 0) return step > rhythm.from || rhythm.periods_between(rhythm.from, double(last_step_)) == 0;
  if (spacing > rhythm.period / 4) return true;
  const auto phase_of = [&](double steps) { return std::fmod(steps + spacing / 2, rhythm.period); };
  if (phase_of(step - double(ledger_.averages_from) - summed) > spacing) return false;
  return phase_of(summed) > spacing || rhythm.periods_between(step - spacing, double(last_step_)) > 0;
}

std::optional<RunStatus> RunLoop::ending() {
  const std::int64_t step = simulation_.step();
  if (step > 0 && ledger_.velocity_change_step == step && settling_.is_steady() && !statistics_.is_growing())
    return RunStatus::steady;
  // Averages of a pulse end with a whole period.
  const std::optional<Rhythm> rhythm = schedule_.averages_fields ? settling_.rhythm() : std::nullopt;
  const double spacing = schedule_.samples.period();
  const bool may_converge = !rhythm ? schedule_.confidence.is_due(step)
                                    : schedule_.confidence.is_set() && schedule_.samples.is_due(step) &&
                                          std::fmod((double(simulation_.averaged_samples()) + 0.5) * spacing,
                                                    rhythm->period) <= spacing;
  if (step > 0 && may_converge) {
    if (!check_totals()) return RunStatus::diverged;
    const bool averages_are_young =
        schedule_.averages_fields && !job_.run.statistics_from && 5 * ledger_.averages_from > 4 * step;
    if (!averages_are_young && statistics_.is_confident(statistics_.with_sample(simulation_, record_)))
      return RunStatus::converged;
  }
  return step >= last_step_ ? std::optional(RunStatus::finished) : std::nullopt;
}

RunStatus RunLoop::step_to_end() {
  while (true) {
    if (const std::optional<RunStatus> status = ending(); status) return *status;
    if (stopping_) return RunStatus::interrupted;
    const std::int64_t step = simulation_.step();
    std::int64_t pause = std::min({last_step_, next_measurement(), schedule_.divergence.next_after(step),
                                   schedule_.confidence.next_after(step)});
    if (output_) {
      if (step > first_step_) {
        output_->write_due();
        if (checkpoint_is_late_ || schedule_.checkpoint.is_due(step)) {
          if (!check_totals()) return RunStatus::diverged;
          write_checkpoint_now();
        }
      }
      pause = std::min({pause, schedule_.checkpoint.next_after(step), output_->next_pause(step)});
    }
    advance_to(pause);
    if (!look()) return RunStatus::diverged;
  }
}

void RunLoop::advance_to(std::int64_t target) {
  const CheckpointSettings& checkpoints = job_.checkpoint;
  const bool clock_sets_checkpoints =
      output_ && checkpoints.enabled && (checkpoints.every_minutes || !checkpoints.every_steps);
  steps_per_second_ = ranks_.each(steps_per_second_).front();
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
    const double rate = double(steps) / std::max(piece.seconds(), 1e-9);

    RunProgress progress{simulation_.step(), last_step_, simulation_.time()};
    const double mean_rate = double(progress.step - first_step_) / stepping_.seconds();
    progress.mlups = mean_rate * double(simulation_.execution().updated_cells) / 1e6;
    progress.seconds_left = double(last_step_ - progress.step) / mean_rate;
    if (const double distance = job_.run.steady ? settling_.estimate().distance : HUGE_VAL; distance < 1)
      progress.velocity_change = distance;
    callbacks_.progress(progress);
    if (output_) output_->keep_up();

    struct Pulse {
      double steps_per_second, stepping_seconds, seconds_since_checkpoint;
      bool stops;
    };
    const std::vector<Pulse> pulses =
        ranks_.each(Pulse{rate, stepping_.seconds(), since_checkpoint_.seconds(), callbacks_.should_stop()});
    stopping_ = std::ranges::any_of(pulses, &Pulse::stops);
    steps_per_second_ = pulses.front().steps_per_second;
    has_run_a_while_ = pulses.front().stepping_seconds >= 10;
    checkpoint_is_late_ =
        clock_sets_checkpoints && pulses.front().seconds_since_checkpoint >=
                                      60 * checkpoints.every_minutes.value_or(default_checkpoint_minutes);
  } while (simulation_.step() < target && !stopping_ && !checkpoint_is_late_);
}

// Once, so that a long run can be stopped early; and not before the waves of a sudden start have faded. What
// holds at the end goes into the summary.
void RunLoop::warn_of_accuracy() {
  if (warned_of_accuracy_ || !has_run_a_while_ || 4 * simulation_.step() < last_step_) return;
  warned_of_accuracy_ = true;
  for (const std::string& warning : accuracy_warnings(job_.flow, scaling_, record_.totals, record_.ports))
    callbacks_.warning(fmt::format("at t = {:.4g} s: {}", simulation_.time(), warning));
}

}  // namespace ostro
