// A case file as a validated plain struct: the flow, how long to run it, and what to write and check.
#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "solver/case.hpp"
#include "solver/measurements.hpp"

namespace ostro {

/// A span given either in seconds of flow time or in steps. Neither is set when the case leaves it out.
struct Span {
  std::optional<double> seconds;
  std::optional<std::int64_t> steps;
};

struct RunSettings {
  Span length;                   ///< Always set.
  std::optional<double> steady;  ///< Stop when the relative L2 change per reference time falls below this.
  std::optional<double> statistics_from;  ///< Seconds; automatic if not set.
};

/// A slice, sub-box or thinned copy of the fields, written as a series of its own.
struct View {
  std::string name;
  Region region;
  Span every;  ///< By default that of the output.
};

struct OutputSettings {
  Span every;  ///< By default the final state only.
  std::vector<std::string> fields{"velocity", "pressure"};
  Region region;  ///< Of fields.pvd.
  std::vector<View> views;
  Span history_every;             ///< Rows of history.csv; automatic by default.
  std::vector<Span> probe_every;  ///< One for each probe; by default that of the history.
  bool surfaces = true;           ///< Whether to write bodies/<name>.vtp.
};

struct CheckpointSettings {
  bool enabled = true;
  std::optional<double> every_minutes;
  std::optional<std::int64_t> every_steps;
};

struct Expectation {
  std::string quantity;  ///< A path into summary.json, or an expression of such paths.
  double value = 0;
  double tolerance = 0;
  bool relative = false;  ///< Whether the tolerance is a share of the value (0.01 for 1%).
  std::string source;
  Location where;
};

struct Job {
  Case flow;
  std::string description;
  std::optional<std::filesystem::path> initial_from;  ///< The output folder of another run.
  RunSettings run;
  OutputSettings output;
  CheckpointSettings checkpoint;
  std::vector<Expectation> expectations;
  std::vector<std::string> warnings;  ///< Raised while loading.
  /// The case with overrides applied and paths made absolute: runnable from anywhere.
  std::string resolved_yaml;
  /// Dotted key to canonical value, for all that decides the populations. Files stand as their digests.
  std::map<std::string, std::string> physics;
};

/// Reads and validates a case. Overrides are KEY=VALUE, as --set takes them. Throws one Error (bad input)
/// that lists every fault found.
Job load_job(const std::filesystem::path& file, const std::vector<std::string>& overrides = {});

/// The same for a case held in memory. `file` is where it counts as lying, for paths and messages.
Job parse_job(std::string_view bytes, const std::filesystem::path& file,
              const std::vector<std::string>& overrides = {});

}  // namespace ostro
