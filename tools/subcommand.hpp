// A subcommand as plain data, so that only command_line.cpp needs the library that parses the command line.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "core/ranks.hpp"

namespace ostro {

struct CommandOption {
  std::string name;  ///< "--out", or "CASE" for a positional argument.
  /// Where the value goes: a flag, a count from 1 to 4096, an index from 0 to 4095, a word, or a word each
  /// time it is given.
  std::variant<bool*, int*, std::optional<int>*, std::string*, std::vector<std::string>*> target;
  std::string help;
  std::string value_name;  ///< "DIR". Words between bars, as in "auto|cpu|cuda", are the only values allowed.
  bool required = false;
  std::string excludes;  ///< The name of an earlier option.
};

struct Command {
  std::string name, summary;
  std::vector<CommandOption> options;
  std::vector<std::string> examples;  ///< Whole command lines; at least one.
  /// Returns the exit code, or throws Error. It owns what the options point to.
  std::function<int(Ranks&)> run;
  bool shares_ranks = false;  ///< Whether a launcher may start it as several ranks.
};

// Options that several subcommands have.
CommandOption case_option(std::string& case_file);
CommandOption set_option(std::vector<std::string>& overrides);
CommandOption backend_option(std::string& backend);
CommandOption gpu_option(std::optional<int>& gpu);
CommandOption threads_option(int& threads);
CommandOption quiet_option(bool& quiet);
CommandOption json_option(bool& json);

/// Returns every subcommand, in the order of the help.
std::vector<Command> all_commands();

}  // namespace ostro
