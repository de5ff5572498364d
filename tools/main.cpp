// The `ostro` program: its command line, and the exit code of every failure.
#include <CLI/CLI.hpp>
#include <csignal>
#include <cstdio>
#include <new>

#include "config_grid.h"
#include "core/error.hpp"
#include "tools/commands.hpp"

namespace ostro {
namespace {

void add_case_options(CLI::App& command, std::string& case_file, std::vector<std::string>& overrides) {
  command.add_option("CASE", case_file, "The case file")->required()->type_name("");
  command.add_option("--set", overrides, "Change a key of the case: a dotted path and a YAML value")
      ->type_name("KEY=VALUE")
      ->allow_extra_args(false)
      ->take_all();
}

void add_machine_options(CLI::App& command, std::string& backend, int& threads) {
  command.add_option("--backend", backend, "Where to compute; auto takes a GPU if there is one")
      ->transform(CLI::IsMember({"auto", "cpu", "cuda"}, CLI::ignore_case))
      ->option_text("auto|cpu|cuda");
  command.add_option("--threads", threads, "CPU threads; by default all")
      ->check(CLI::Range(1, 4096))
      ->option_text("N");
}

CLI::App* add_run(CLI::App& app, RunOptions& options) {
  CLI::App* command = app.add_subcommand("run", "Run a case, and write its results to a folder");
  add_case_options(*command, options.case_file, options.overrides);
  command->add_option("--out", options.out, "The output folder; by default out/<name>")->type_name("DIR");
  add_machine_options(*command, options.backend, options.threads);
  auto* resume =
      command->add_flag("--resume", options.resume, "Go on from the folder's checkpoint, if it has one");
  command->add_flag("--overwrite", options.overwrite, "Replace an earlier run in the folder")
      ->excludes(resume);
  command->add_flag("--quiet", options.quiet, "Print only results, warnings and errors");
  command->footer(
      "Examples:\n"
      "  ostro run cavity.yaml\n"
      "  ostro run cavity.yaml --set fluid.viscosity=0.01 --out out/thick\n"
      "  ostro run cavity.yaml --resume --set run.until=200");
  return command;
}

CLI::App* add_check(CLI::App& app, CheckOptions& options) {
  CLI::App* command = app.add_subcommand("check", "Show what a case would run, and what looks wrong");
  add_case_options(*command, options.case_file, options.overrides);
  command->add_option("--out", options.out, "The folder for geometry.png; by default out/<name>")
      ->type_name("DIR");
  command->add_flag("--json", options.json, "Print JSON");
  command->footer("Example:\n  ostro check cavity.yaml --set domain.cells=[512,512]");
  return command;
}

CLI::App* add_bench(CLI::App& app, BenchOptions& options) {
  CLI::App* command = app.add_subcommand("bench", "Measure speed against this machine's copy bandwidth");
  add_machine_options(*command, options.backend, options.threads);
  command->add_flag("--json", options.json, "Print JSON");
  command->footer("Example:\n  ostro bench --backend cpu --threads 4");
  return command;
}

int run_program(int argc, char** argv) {
  CLI::App app("Ostro: lattice-Boltzmann flow simulation from a YAML case", "ostro");
  app.set_version_flag("--version", std::string("ostro ") + config::version);
  app.require_subcommand(0, 1);
  RunOptions run;
  CheckOptions check;
  BenchOptions bench;
  const CLI::App* run_app = add_run(app, run);
  const CLI::App* check_app = add_check(app, check);
  const CLI::App* bench_app = add_bench(app, bench);
  app.footer(
      "Example:\n  ostro run cavity.yaml\n\n"
      "Exit codes: 0 done, 1 an `expect` entry failed, 2 bad input, 3 the flow diverged,\n"
      "4 memory, disk or GPU failed, 128 + N stopped by signal N.");
  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& help_or_version) {
    return app.exit(help_or_version);
  } catch (const CLI::ParseError& error) {
    throw Error(ExitCode::bad_input, std::string(error.what()) + "\nAdd --help for the usage");
  }
  if (run_app->parsed()) return run_command(run);
  if (check_app->parsed()) return check_command(check);
  if (bench_app->parsed()) return bench_command(bench);
  std::fputs(app.help().c_str(), stderr);
  return int(ExitCode::bad_input);
}

int report_failure(ExitCode code, const char* message) {
  std::fprintf(stderr, "error: %s\n", message);
  return int(code);
}

}  // namespace
}  // namespace ostro

int main(int argc, char** argv) {
  using ostro::ExitCode;
  std::signal(SIGXFSZ, SIG_IGN);  // A file size limit is then a failed write, as a full disk is.
  try {
    return ostro::run_program(argc, argv);
  } catch (const ostro::Error& error) {
    return ostro::report_failure(error.code(), error.what());
  } catch (const std::bad_alloc&) {
    return ostro::report_failure(ExitCode::machine_failure, "out of memory");
  } catch (const std::exception& error) {
    return ostro::report_failure(ExitCode::machine_failure, error.what());
  }
}
