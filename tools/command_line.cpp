// The `ostro` program: its command line, and the exit code of every failure.
#include "ostro/command_line.hpp"

#include <CLI/CLI.hpp>
#include <csignal>
#include <cstdio>
#include <new>
#include <optional>

#include "backend/mpi/world.hpp"
#include "config_grid.h"
#include "core/error.hpp"
#include "tools/standard_streams.hpp"
#include "tools/stop_watchdog.hpp"
#include "tools/subcommand.hpp"

namespace ostro {
namespace {

CLI::Option* bind_target(CLI::App& parser, const CommandOption& option) {
  if (bool* const* flag = std::get_if<bool*>(&option.target))
    return parser.add_flag(option.name, **flag, option.help);
  if (int* const* count = std::get_if<int*>(&option.target))
    return parser.add_option(option.name, **count, option.help)->check(CLI::Range(1, 4096));
  if (std::optional<int>* const* index = std::get_if<std::optional<int>*>(&option.target))
    return parser.add_option(option.name, **index, option.help)->check(CLI::Range(0, 4095));
  if (std::string* const* word = std::get_if<std::string*>(&option.target))
    return parser.add_option(option.name, **word, option.help);
  auto& words = *std::get<std::vector<std::string>*>(option.target);
  return parser.add_option(option.name, words, option.help)
      ->allow_extra_args(!option.name.starts_with('-'))
      ->take_all();
}

void add_subcommand(CLI::App& app, const Command& command) {
  CLI::App& parser = *app.add_subcommand(command.name, command.summary);
  for (const CommandOption& option : command.options) {
    CLI::Option& bound = *bind_target(parser, option);
    bound.required(option.required)->type_name("");
    if (!option.value_name.empty()) bound.option_text(option.value_name);
    if (option.value_name.find('|') != std::string::npos)
      bound.transform(CLI::IsMember(CLI::detail::split(option.value_name, '|'), CLI::ignore_case));
    if (!option.excludes.empty()) bound.excludes(option.excludes);
  }
  std::string footer = command.examples.size() == 1 ? "Example:" : "Examples:";
  for (const std::string& example : command.examples) footer += "\n  " + example;
  parser.footer(footer);
}

int run_program(int argc, char** argv, Ranks& ranks) {
  CLI::App app("Ostro: lattice-Boltzmann flow simulation from a YAML case", "ostro");
  app.set_version_flag("--version", std::string("ostro ") + config::version);
  app.require_subcommand(0, 1);
  const std::vector<Command> commands = all_commands();
  for (const Command& command : commands) add_subcommand(app, command);
  app.footer(
      "Example:\n  ostro run cavity.yaml\n\n"
      "Exit codes: 0 done, 1 an `expect` entry failed, 2 bad input, 3 the flow diverged,\n"
      "4 memory, disk or GPU failed, 128 + N stopped by signal N.");
  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& help_or_version) {
    return ranks.is_first() ? app.exit(help_or_version) : int(ExitCode::done);
  } catch (const CLI::ParseError& error) {
    throw Error(ExitCode::bad_input, std::string(error.what()) + "\nAdd --help for the usage");
  }
  for (const Command& command : commands) {
    if (!app.got_subcommand(command.name)) continue;
    if (ranks.count() > 1 && !command.shares_ranks)
      throw Error(ExitCode::bad_input,
                  "`ostro " + command.name + "` is one process, and a launcher started " +
                      std::to_string(ranks.count()) +
                      ". Start it without mpirun: only `ostro run` is shared among ranks");
    const StopWatchdog watchdog;
    return command.run(ranks);
  }
  if (ranks.is_first()) std::fputs(app.help().c_str(), stderr);
  return int(ExitCode::bad_input);
}

int report_failure(std::optional<World>& world, ExitCode code, const std::string& message) {
  if (world) return world->fail(code, "error: " + message);
  std::fprintf(stderr, "error: %s\n", message.c_str());
  return int(code);
}

}  // namespace

int run_command_line(int argc, char** argv) {
  std::signal(SIGXFSZ, SIG_IGN);  // A file size limit is then a failed write, as a full disk is.
  reserve_standard_streams();
  std::optional<World> world;
  try {
    const int code = run_program(argc, argv, world.emplace().ranks());
    if (code < 128) finish_standard_output();  // A signal may come from a terminal that has closed.
    return code;
  } catch (const Error& error) {
    return report_failure(world, error.code(), error.what());
  } catch (const std::bad_alloc&) {
    return report_failure(world, ExitCode::machine_failure, "out of memory");
  } catch (const std::exception& error) {
    return report_failure(world, ExitCode::machine_failure, error.what());
  }
}

}  // namespace ostro
