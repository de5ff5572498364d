// What `ostro sweep`, `ostro converge` and `ostro validate` share.
#pragma once

#include <string>
#include <vector>

#include "study/study.hpp"
#include "tools/subcommand.hpp"
#include "tools/terminal.hpp"

namespace ostro {

struct StudyOptions {
  std::string case_file, out, backend;
  std::vector<std::string> overrides;
  int threads = 0, jobs = 0;
  std::optional<int> gpu;
  bool resume = false, overwrite = false, quiet = false;

  /// Returns the case, then the command's own options, then those of every study.
  std::vector<CommandOption> around(const std::vector<CommandOption>& own);
  CommandOption jobs_option();

  [[nodiscard]] MachineChoice machine() const;
  [[nodiscard]] StudyRequest request() const;
};

/// Takes over the signals. The callbacks must not outlive the terminal.
StudyCallbacks begin_study(Terminal& terminal);

/// Prints the results, and gives the exit code: that of the signal if one cut the study short.
int end_study(const Study& study, const std::string& results, ExitCode code, Terminal& terminal);

}  // namespace ostro
