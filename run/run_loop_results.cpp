// What a run has measured: its summary, or the story of its divergence.
#include <fmt/format.h>
#include <sys/resource.h>

#include <algorithm>
#include <tuple>

#include "run/monitors/divergence.hpp"
#include "run/monitors/soundness.hpp"
#include "run/results/expectations.hpp"
#include "run/results/trust_checks.hpp"
#include "run/run_loop.hpp"

namespace ostro {
namespace {

std::int64_t peak_resident_bytes() {
  rusage usage{};
  ::getrusage(RUSAGE_SELF, &usage);
  return std::int64_t{usage.ru_maxrss} * 1024;
}

/// About what the case asked for, and the run was too short to give.
void warn_of_short_run(const Job& job, const Settling& settling, Summary& summary) {
  if (const auto from = job.run.statistics_from; from && *from >= summary.time)
    summary.warnings.push_back(
        fmt::format("statistics.from: the run ended at {:.6g} s, before {:.6g} s, so the statistics start "
                    "where `auto` would",
                    summary.time, *from));
  if (summary.averages && summary.averages->samples == 0)
    summary.warnings.emplace_back(
        "statistics: the run ended before the first sample, so the averaged fields and profiles are zero. Go "
        "on "
        "with --resume and a longer run.until or run.steps");
  if (summary.status != RunStatus::finished) return;
  if (job.run.steady) {
    const SteadyEstimate estimate = settling.estimate();
    const std::string state =
        estimate.is_closing_in
            ? fmt::format("it was up to {:.2g} from its steady state, against {:g}", estimate.distance,
                          *job.run.steady)
            : fmt::format("it still changed by {:.2g} from one test to the next", estimate.change);
    summary.warnings.push_back(
        fmt::format("run.steady: the run ended before the flow was steady: {}. Go on with --resume and a "
                    "longer run.until or run.steps",
                    state));
  }
  for (const ConfidenceResult& result : summary.confidence) {
    const std::string reason =
        result.is_met() ? "was tight enough, but had not been settled for long enough to trust"
        : std::isfinite(result.interval) ? fmt::format("was {:.6g} +- {:.2g}, against +- {:.2g}", result.mean,
                                                       result.interval, result.wanted)
                                         : "had too few samples for an error bar";
    summary.warnings.push_back(
        fmt::format("run.confidence: when the run ended, the mean of {} {}. Go on with --resume and a longer "
                    "run.until or run.steps",
                    result.quantity, reason));
  }
}

}  // namespace

std::vector<std::string> add_warnings(std::vector<std::string>& warnings,
                                      const std::vector<std::string>& more) {
  std::vector<std::string> added;
  for (const std::string& warning : more)
    if (std::ranges::find(warnings, warning) == warnings.end())
      warnings.push_back(added.emplace_back(warning));
  return added;
}

Summary RunLoop::summary() {
  if (!divergence_ && !((measured_step_ >= 0 || look()) && check_totals())) find_divergence();
  Summary summary = measure(divergence_ ? RunStatus::diverged : ending().value_or(RunStatus::running));
  if (has_ended(summary.status)) judge(summary);
  std::vector<std::string> warnings;
  add_warnings(warnings, warnings_);
  add_warnings(warnings, summary.warnings);
  summary.warnings = warnings;
  return summary;
}

// By the time a test fails, values that are not finite may have spread over hundreds of cells. Every back end
// repeats itself bit for bit, so going back and looking closely shows where they began.
void RunLoop::find_divergence() {
  const std::int64_t unsound_step = simulation_.step();
  // The cheap test looks at few cells, so the onset may lie shortly before the last that passed.
  const std::int64_t careful_from = std::max(rewind_.step, sound_step_ - 240);
  constexpr double steps_per_look = 10, longest_replay_seconds = 30;
  const double steps =
      double(unsound_step - rewind_.step) + double(unsound_step - careful_from) * steps_per_look;
  bool replayed =
      !ranks_.any(!rewind_.restore || rewind_.seconds + steps / steps_per_second_ >= longest_replay_seconds);
  if (replayed) {
    callbacks_.note(fmt::format("The flow has diverged. Replaying from step {} to find where", rewind_.step));
    rewind_.restore(simulation_);
    replayed = simulation_.step() < unsound_step;
    replay_to_onset(simulation_, careful_from, unsound_step);
  }
  divergence_ = diagnose_divergence(simulation_, replayed, record_.totals.fastest_cell);
}

std::vector<BodySummary> RunLoop::bodies() const {
  const std::vector<BodyLoad> loads = simulation_.loads();
  // The grains of a porous sample stand in no stream of their own.
  const bool is_sample =
      record_.permeability && record_.permeability->sample.fills_section && !job_.flow.reference.area;
  std::vector<BodySummary> bodies;
  bodies.reserve(loads.size());
  for (std::size_t number = 0; number < loads.size(); ++number) {
    const Body& body = job_.flow.bodies[number];
    const ForceScale& scale = statistics_.scales()[number];
    bodies.push_back({body.name, simulation_.geometry().bodies[number].volume, loads[number],
                      scale.cd(loads[number].force), scale.cl(loads[number].force), std::nullopt,
                      has_coefficients(body, job_.flow) && !is_sample});
  }
  return bodies;
}

Summary RunLoop::measure(RunStatus status) {
  const Case& flow = simulation_.flow();
  const bool sound = status != RunStatus::diverged;
  Summary summary{.name = flow.name,
                  .description = job_.description,
                  .status = status,
                  .steps = simulation_.step(),
                  .time = simulation_.time(),
                  .domain = flow.domain,
                  .numerics = flow.numerics,
                  .scaling = scaling_,
                  .state_hash = simulation_.state_hash(),
                  .totals = sound ? record_.totals : simulation_.totals(),
                  .ports = sound ? record_.ports : measure_ports(simulation_),
                  .bodies = bodies(),
                  .execution = simulation_.execution(),
                  .seconds = ledger_.timed_seconds,
                  .setup_seconds = setup_seconds_,
                  .divergence = divergence_};
  if (summary.seconds > 0)
    summary.mlups =
        double(ledger_.timed_steps) * double(summary.execution.updated_cells) / summary.seconds / 1e6;
  summary.ranks = ranks_.each(RankUsage{peak_resident_bytes(), summary.execution.exchange});
  const auto samples = simulation_.probes();
  for (std::size_t probe = 0; probe < samples.size(); ++probe)
    summary.probes.push_back({flow.probes[probe].name, flow.probes[probe].points, samples[probe]});
  summary.dissipation = dissipation_.from_energy(summary.steps, summary.totals);
  summary.viscous_dissipation = dissipation_.viscous(summary.steps, summary.totals);
  if (!sound) {
    summary.trust = judge_results(summary);
    return summary;
  }

  if (job_.run.steady && ledger_.velocity_change_step > 0) summary.velocity_change = ledger_.velocity_change;
  if (const SteadyEstimate estimate = settling_.estimate();
      status == RunStatus::steady || (estimate.is_closing_in && settling_.is_driven()))
    summary.distance_to_steady = estimate.distance + settling_.rounding();
  summary.is_to_settle = settling_.is_driven() && settling_.has_constant_drive(summary.steps);
  if (const std::optional<Rhythm> rhythm = settling_.rhythm())
    summary.drive_period = rhythm->period * scaling_.units.time_step;
  summary.peak_density_variation = statistics_.extremes(0, record_).density_variation;
  if (record_.permeability) {
    summary.permeability = record_.permeability->value;
    summary.sample = record_.permeability->sample;
  }
  summary.warnings = accuracy_warnings(flow, scaling_, summary.totals, summary.ports);
  statistics_.report(statistics_.with_sample(simulation_, record_), summary);
  if (schedule_.averages_fields) report_averages(summary);
  if (has_ended(status)) warn_of_short_run(job_, settling_, summary);
  summary.trust = judge_results(summary);
  return summary;
}

// What a start did to the lattice is forgotten once a flow under a constant drive has settled.
Trust RunLoop::judge_results(const Summary& summary) {
  double from = 0;
  if (summary.is_to_settle && !settling_.has_varying_drive() && summary.statistics)
    from = summary.distance_to_steady.value_or(1) < 0.03
               ? HUGE_VAL
               : summary.statistics->from / scaling_.units.time_step;
  return judge_trust(
      summary, {job_, review_, settling_, statistics_.extremes(from, record_), statistics_.is_growing()},
      simulation_);
}

void RunLoop::report_averages(Summary& summary) {
  const std::int64_t samples = simulation_.averaged_samples();
  summary.averages = {samples > 0 ? double(ledger_.averages_from) * scaling_.units.time_step : summary.time,
                      samples};
  if (samples == 0) return;
  for (const PlaneProfile& profile : job_.averages.profiles)
    summary.profiles.push_back({profile.name, profile.axis, simulation_.plane_averages(profile.axis)});
}

void RunLoop::judge(Summary& summary) {
  for (const Expectation& expected : job_.expectations) {
    if (!expected.at) continue;
    const std::int64_t step = steps_for(*expected.at, scaling_.units.time_step);
    if (const auto marked = ledger_.marked_rows.find(step); marked != ledger_.marked_rows.end()) {
      summary.marked_rows[*expected.at] = marked->second;
    } else if (output_ && ranks_.is_first()) {  // The entry is newer than that part of the run.
      summary.marked_rows[*expected.at] = read_history_values(output_->root() / history_name, step);
    }
  }
  summary.expectations = judge_expectations(job_.expectations, summary);
  for (ExpectationResult& result : summary.expectations)
    std::tie(result.actual, result.passed) =
        std::pair(ranks_.each(result.actual).front(), ranks_.each(int(result.passed)).front() != 0);
}

}  // namespace ostro
