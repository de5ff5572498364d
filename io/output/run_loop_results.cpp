// What the loop makes of its last state: a summary, or the story of a divergence.
#include <fmt/core.h>

#include <algorithm>

#include "io/output/divergence.hpp"
#include "io/output/monitors.hpp"
#include "io/output/run_loop.hpp"

namespace ostro {

// By the time a test fails, values that are not finite may have spread over hundreds of cells. Every back end
// repeats itself bit for bit, so going back and looking closely shows where they began.
Divergence RunLoop::find_divergence() {
  const std::int64_t unsound_step = simulation_.step();
  // The cheap test looks at few cells, so the onset may lie shortly before the last that passed.
  const std::int64_t careful_from = std::max(rewind_.step, sound_step_ - 240);
  constexpr double steps_per_look = 10, longest_replay_seconds = 30;
  const double steps = double(unsound_step - rewind_.step) +
                       double(unsound_step - careful_from) * steps_per_look / replay_stride;
  bool replayed = rewind_.restore && rewind_.seconds + steps / steps_per_second_ < longest_replay_seconds;
  if (replayed) {
    callbacks_.note(fmt::format("The flow has diverged. Replaying from step {} to find where", rewind_.step));
    rewind_.restore(simulation_);
    replayed = simulation_.step() < unsound_step;
    replay_to_onset(simulation_, careful_from, unsound_step);
  }
  return diagnose_divergence(simulation_, replayed, totals_.fastest_cell);
}

Summary RunLoop::measure(RunStatus status) {
  const Case& flow = job_.flow;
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
                  .totals = sound ? totals_ : simulation_.totals(),
                  .ports = simulation_.ports(),
                  .bodies = forces_.bodies(simulation_),
                  .execution = simulation_.execution(),
                  .seconds = ledger_.timed_seconds};
  if (summary.seconds > 0)
    summary.mlups =
        double(ledger_.timed_steps) * double(summary.execution.updated_cells) / summary.seconds / 1e6;
  const auto samples = simulation_.probes();
  for (std::size_t probe = 0; probe < samples.size(); ++probe)
    summary.probes.push_back({flow.probes[probe].name, flow.probes[probe].points, samples[probe]});
  if (!sound) return summary;

  if (job_.run.steady && ledger_.velocity_change_step > 0) summary.velocity_change = ledger_.velocity_change;
  summary.permeability = darcy_permeability(flow, summary.time, totals_, summary.ports);
  summary.warnings = accuracy_warnings(flow, scaling_, totals_, summary.ports);
  if (status == RunStatus::finished && summary.velocity_change &&
      *summary.velocity_change >= *job_.run.steady)
    summary.warnings.push_back(
        fmt::format("run.steady: the run ended before the flow was steady: it still changed by {:.2g} per "
                    "reference time, "
                    "against {:g}. Go on with --resume and a longer run.until or run.steps",
                    *summary.velocity_change, *job_.run.steady));

  std::optional<double> from = job_.run.statistics_from;
  if (from && *from >= summary.time && !flow.bodies.empty()) {
    summary.warnings.push_back(
        fmt::format("statistics.from: the run ended at {:.6g} s, before {:.6g} s, so the statistics start "
                    "where `auto` would",
                    summary.time, *from));
    from.reset();
  }
  for (std::size_t body = 0; body < summary.bodies.size(); ++body)
    summary.bodies[body].statistics = forces_.statistics(body, from);
  return summary;
}

}  // namespace ostro
