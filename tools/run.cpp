// `ostro run`: the run library, with a terminal, signals and exit codes around it.
#include "run/run.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "backend/host/cores.hpp"
#include "run/startup_table.hpp"
#include "tools/commands.hpp"
#include "tools/standard_streams.hpp"
#include "tools/stop_signals.hpp"
#include "tools/terminal.hpp"

namespace ostro {
namespace {

std::string progress_text(const RunProgress& progress) {
  return fmt::format(
      "t = {:.4g} s, step {}, {:.0f} MLUPS, {}{} left", progress.time, progress.step, progress.mlups,
      progress.velocity_change ? fmt::format("{:.1e} from steady, at most ", *progress.velocity_change) : "",
      format_duration(progress.seconds_left));
}

/// Only the first rank prints.
RunCallbacks terminal_callbacks(Terminal& terminal, const Ranks& ranks) {
  RunCallbacks callbacks{.started = signals::defer_stops,
                         .should_stop = [] { return signals::noted_stop() != 0; }};
  if (!ranks.is_first()) return callbacks;
  callbacks.setup = terminal.progress();
  callbacks.note = [&terminal](const std::string& text) { terminal.note(text); };
  callbacks.warning = [&terminal](const std::string& text) { terminal.warn(text); };
  callbacks.progress = [&terminal](const RunProgress& progress) {
    if (terminal.wants_progress())
      terminal.show(double(progress.step) / double(progress.steps), progress_text(progress));
  };
  return callbacks;
}

}  // namespace

int run_command(const RunOptions& options) {
  signals::catch_stops();

  Ranks& ranks = *options.ranks;
  Job job = load_job(options.case_file, options.overrides, ranks);
  // These two are not overrides, which would end up in case.yaml: that is to run on any machine.
  Execution& execution = job.flow.execution;
  if (!options.backend.empty()) execution.backend = backend_named(options.backend);
  if (options.gpu) execution.gpu = options.gpu;
  if (options.threads > 0) execution.threads = options.threads;
  const host::ThreadCount threads(execution.threads);

  const std::filesystem::path folder =
      options.out.empty() ? default_output_folder(job) : std::filesystem::path(options.out);
  const EarlierRun earlier = options.resume      ? EarlierRun::resume
                             : options.overwrite ? EarlierRun::overwrite
                                                 : EarlierRun::refuse;
  Terminal terminal(options.quiet);
  const Summary summary = run_job(job, folder, earlier, terminal_callbacks(terminal, ranks));
  terminal.clear();
  const int signal = std::ranges::max(ranks.each(signals::noted_stop()));
  try {
    if (ranks.is_first())
      print_result(fmt::format("{}Output is in {}\n", summary_text(summary), folder.string()));
  } catch (const Error&) {
    if (signal == 0 && !summary.divergence) throw;  // A signal or a divergence matters more.
  }

  ranks.barrier();  // A launcher kills the others as soon as one rank ends with an error code.

  if (summary.divergence) throw Error(ExitCode::diverged, summary.divergence->message);
  if (signal != 0) {
    if (ranks.is_first())
      terminal.warn(summary.status != RunStatus::interrupted ? "stopped by a signal, after the last step"
                    : job.checkpoint.enabled ? "stopped by a signal, after a checkpoint. Go on with --resume"
                                             : "stopped by a signal, with checkpoints turned off");
    return 128 + signal;
  }
  const auto& results = summary.expectations;
  const bool passed = std::all_of(results.begin(), results.end(), std::mem_fn(&ExpectationResult::passed));
  return int(passed ? ExitCode::done : ExitCode::expectation_failed);
}

}  // namespace ostro
