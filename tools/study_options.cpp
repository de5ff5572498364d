#include "tools/study_options.hpp"

#include <cstdio>
#include <cstdlib>

#include "tools/stop_signals.hpp"

namespace ostro {

std::vector<CommandOption> StudyOptions::around(const std::vector<CommandOption>& own) {
  std::vector<CommandOption> options{
      case_option(case_file),
      set_option(overrides),
      {"--out", &out, "The output folder; by default out/<name>", "DIR"},
      backend_option(backend),
      gpu_option(gpu),
      threads_option(threads),
      {"--resume", &resume, "Keep the runs that have ended, and go on with the others"},
      {.name = "--overwrite",
       .target = &overwrite,
       .help = "Replace earlier results in the folder",
       .excludes = "--resume"},
      quiet_option(quiet)};
  options.insert(options.begin() + 1, own.begin(), own.end());
  return options;
}

CommandOption StudyOptions::jobs_option() {
  return {"--jobs", &jobs, "Runs at the same time; by default several if they are small", "N"};
}

MachineChoice StudyOptions::machine() const {
  MachineChoice choice{.threads = threads, .jobs = jobs, .gpu = gpu};
  if (!backend.empty()) choice.backend = backend_named(backend);
  return choice;
}

StudyRequest StudyOptions::request() const {
  const EarlierRun earlier = resume      ? EarlierRun::resume
                             : overwrite ? EarlierRun::overwrite
                                         : EarlierRun::refuse;
  return {case_file, overrides, out, earlier, machine()};
}

StudyCallbacks begin_study(Terminal& terminal) {
  // By default CUDA feeds a GPU through 8 queues, and streams that share one wait for each other.
  ::setenv("CUDA_DEVICE_MAX_CONNECTIONS", "32", 0);
  signals::catch_stops();
  return {.note = [&terminal](const std::string& text) { terminal.note(text); },
          .warning = [&terminal](const std::string& text) { terminal.warn(text); },
          .started = signals::defer_stops,
          .progress = [&terminal](double fraction, std::string_view text) { terminal.show(fraction, text); },
          .should_stop = [] { return signals::noted_stop() != 0; }};
}

int end_study(const Study& study, const std::string& results, ExitCode code, Terminal& terminal) {
  terminal.clear();
  std::fputs((results + "Output is in " + study.folder.string() + "\n").c_str(), stdout);
  std::fflush(stdout);
  if (study.status != "interrupted" || signals::noted_stop() == 0) return int(code);
  terminal.warn("stopped by a signal. Go on with the same command and --resume");
  return 128 + signals::noted_stop();
}

}  // namespace ostro
