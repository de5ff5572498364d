// A case file as a validated plain struct: the flow, how long to run it, and what to write and check.
#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "setup/case.hpp"
#include "solver/measurements.hpp"

namespace ostro {

/// A span given either in seconds of flow time or in steps. Neither is set when the case leaves it out.
struct Span {
  std::optional<double> seconds;
  std::optional<std::int64_t> steps;
};

/// Stops a run once the 95 % interval of a quantity's mean is this tight.
struct Confidence {
  std::string quantity;  ///< Such as bodies.cylinder.cd.
  double half_width = 0;
  bool relative = false;  ///< Whether that is a share of the mean (0.01 for 1%).
  Location where;
};

struct RunSettings {
  Span length;                   ///< Always set.
  std::optional<double> steady;  ///< Stop when the relative L2 change per reference time falls below this.
  std::optional<double> statistics_from;  ///< Seconds; automatic if not set.
  std::vector<Confidence> confidence;
  bool ends_when_mixed = false;  ///< Whether to stop once every species has its mixing time.
};

/// Time averages over the planes across an axis.
struct PlaneProfile {
  std::string name;
  int axis = 0;
  Location where;
};

/// Fields are averaged in time only where an output field, an image or a profile asks for it.
struct AverageSettings {
  Span every;  ///< Between samples; automatic by default.
  std::vector<PlaneProfile> profiles;
};

enum class ColorMap { automatic, sequential, diverging };

/// A series of pictures of one field on one slice.
struct ImageSeries {
  std::string name;
  std::string field;                           ///< One of field_kinds().
  std::optional<int> component;                ///< By default a vector's magnitude, or its only component.
  Region region;                               ///< One cell thick along `normal`.
  int normal = 2;                              ///< The axis across the slice.
  Span every;                                  ///< By default that of the output.
  std::optional<std::array<double, 2>> range;  ///< Of the colour bar; automatic by default.
  ColorMap colors = ColorMap::automatic;
  int width = 0;  ///< In pixels; automatic if 0.
  Location where;
  std::optional<Box> cutout;  ///< As in View.
};

/// A slice, sub-box or thinned copy of the fields, written as a series of its own.
struct View {
  std::string name;
  Region region;
  Span every;  ///< By default that of the output.
  Filter filter = Filter::none;
  /// Finer levels need more than the region's coarsest cells: this is the box that was asked for, in metres.
  /// It has no thickness across a slice.
  std::optional<Box> cutout;
};

struct OutputSettings {
  Span every;  ///< By default the final state only.
  std::vector<std::string> fields{"velocity", "pressure"};
  Region region;  ///< Of fields.pvd.
  std::vector<View> views;
  Span history_every;             ///< Rows of history.csv; automatic by default.
  std::vector<Span> probe_every;  ///< One for each probe; by default that of the history.
  bool surfaces = true;           ///< Whether to write bodies/<name>.vtp.
  Filter filter = Filter::none;   ///< Of fields.pvd.
  std::vector<ImageSeries> images;
  bool report = true;         ///< Whether to write report.html.
  std::optional<Box> cutout;  ///< Of fields.pvd, as in View.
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
  std::optional<double>
      at;  ///< Seconds: takes the value from history.csv at this time, in place of the last.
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
  std::string given_yaml;
  std::string resolved_yaml;  ///< The same, with the numerics that Ostro picked.
  /// Dotted key to canonical value, for all that decides the populations. Files stand as their digests.
  std::map<std::string, std::string> physics;
  AverageSettings averages;
};

/// Reads and validates a case. Overrides are KEY=VALUE, as --set takes them. Throws one Error (bad input)
/// that lists every fault found. The ranks are those that will run it: with several, a large image stays in
/// its file. Not collective.
Job load_job(const std::filesystem::path& file, const std::vector<std::string>& overrides = {},
             Ranks& ranks = Ranks::alone());

/// The same for a case held in memory. `file` is where it counts as lying, for paths and messages.
Job parse_job(std::string_view bytes, const std::filesystem::path& file,
              const std::vector<std::string>& overrides = {}, Ranks& ranks = Ranks::alone());

}  // namespace ostro
