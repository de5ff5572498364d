// The list of subcommands, and the options of the basic ones.
#include "tools/commands.hpp"

#include <memory>

namespace ostro {

CommandOption case_option(std::string& case_file) {
  return {.name = "CASE", .target = &case_file, .help = "The case file", .required = true};
}

CommandOption set_option(std::vector<std::string>& overrides) {
  return {"--set", &overrides, "Change a key of the case: a dotted path and a YAML value", "KEY=VALUE"};
}

CommandOption backend_option(std::string& backend) {
  return {"--backend", &backend, "Where to compute; auto takes a GPU if there is one", "auto|cpu|cuda"};
}

CommandOption gpu_option(std::optional<int>& gpu) {
  return {"--gpu", &gpu, "Which GPU to use, counted from 0; by default the first", "N"};
}

CommandOption threads_option(int& threads) {
  return {"--threads", &threads, "CPU threads; by default all", "N"};
}

CommandOption quiet_option(bool& quiet) {
  return {"--quiet", &quiet, "Print only results, warnings and errors"};
}

CommandOption json_option(bool& json) { return {"--json", &json, "Print JSON"}; }

namespace {

Command describe_run() {
  const auto options = std::make_shared<RunOptions>();
  return {
      .name = "run",
      .summary = "Run a case, and write its results to a folder",
      .options = {case_option(options->case_file),
                  set_option(options->overrides),
                  {"--out", &options->out, "The output folder; by default out/<name>", "DIR"},
                  backend_option(options->backend),
                  gpu_option(options->gpu),
                  threads_option(options->threads),
                  {"--resume", &options->resume, "Go on from the folder's checkpoint, if it has one"},
                  {.name = "--overwrite",
                   .target = &options->overwrite,
                   .help = "Replace an earlier run in the folder",
                   .excludes = "--resume"},
                  quiet_option(options->quiet)},
      .examples = {"ostro run cavity.yaml",
                   "ostro run cavity.yaml --set fluid.viscosity=0.01 --out out/thick",
                   "ostro run cavity.yaml --resume --set run.until=200", "mpirun -n 4 ostro run cavity.yaml"},
      .run =
          [options](Ranks& ranks) {
            options->ranks = &ranks;
            return run_command(*options);
          },
      .shares_ranks = true};
}

Command describe_check() {
  const auto options = std::make_shared<CheckOptions>();
  return {.name = "check",
          .summary = "Show what a case would run, and what looks wrong",
          .options = {case_option(options->case_file),
                      set_option(options->overrides),
                      {"--out", &options->out, "The folder for geometry.png; by default out/<name>", "DIR"},
                      json_option(options->json)},
          .examples = {"ostro check cavity.yaml --set domain.cells=[512,512]"},
          .run = [options](Ranks&) { return check_command(*options); }};
}

Command describe_bench() {
  const auto options = std::make_shared<BenchOptions>();
  return {.name = "bench",
          .summary = "Measure speed against this machine's copy bandwidth",
          .options = {backend_option(options->backend),
                      gpu_option(options->gpu),
                      threads_option(options->threads),
                      json_option(options->json),
                      {.name = "--operators",
                       .target = &options->operators,
                       .help = "Measure every collision on every lattice"},
                      {.name = "--precision",
                       .target = &options->precision,
                       .help = "The precision for --operators (default fp32)",
                       .value_name = "fp64|fp32|fp16"}},
          .examples = {"ostro bench --backend cpu --threads 4", "ostro bench --operators --precision fp16"},
          .run = [options](Ranks&) { return bench_command(*options); }};
}

}  // namespace

std::vector<Command> all_commands() {
  std::vector<Command> commands;
  commands.push_back(describe_run());
  commands.push_back(describe_check());
  commands.push_back(describe_new());
  commands.push_back(describe_sweep());
  commands.push_back(describe_converge());
  commands.push_back(describe_validate());
  commands.push_back(describe_report());
  commands.push_back(describe_bench());
  commands.push_back(describe_schema());
  return commands;
}

}  // namespace ostro
