// The subcommands of the `ostro` program. Each returns the exit code, or throws Error.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "tools/subcommand.hpp"

namespace ostro {

struct RunOptions {
  std::string case_file;
  std::string out;                     ///< If it is empty, out/<name> is taken.
  std::vector<std::string> overrides;  ///< KEY=VALUE
  std::string backend;                 ///< auto, cpu or cuda; empty leaves it to the case.
  std::optional<int> gpu;
  int threads = 0;  ///< Zero leaves it to the case.
  bool resume = false;
  bool overwrite = false;
  bool quiet = false;
  Ranks* ranks = &Ranks::alone();  ///< The processes that a launcher started.
};

struct CheckOptions {
  std::string case_file;
  std::string out;                     ///< The folder for the picture; empty for out/<name>.
  std::vector<std::string> overrides;  ///< KEY=VALUE
  bool json = false;
};

struct BenchOptions {
  std::string backend = "auto";  ///< auto, cpu or cuda.
  std::optional<int> gpu;
  int threads = 0;  ///< Zero means all.
  bool json = false;
  bool operators = false;
  std::string precision;  ///< It goes with `operators`, and is empty for the default.
};

int run_command(const RunOptions& options);
int check_command(const CheckOptions& options);
int bench_command(const BenchOptions& options);

Command describe_new();
Command describe_schema();
Command describe_report();
Command describe_sweep();
Command describe_converge();
Command describe_validate();

}  // namespace ostro
