// The results of a run, and their two forms: summary.json and a few lines for people.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "io/job.hpp"
#include "solver/scaling.hpp"
#include "solver/statistics.hpp"

namespace ostro {

enum class RunStatus { finished, steady, diverged, interrupted };

const char* name_of(RunStatus status);

struct BodyStatistics {
  double from = 0;  ///< s
  SignalStatistics cd, cl;
  double strouhal = 0;
  int periods = 0;
};

struct BodySummary {
  std::string name;
  double volume = 0;
  BodyLoad load;
  double cd = 0, cl = 0;
  std::optional<BodyStatistics> statistics;
};

struct ProbeSummary {
  std::string name;
  std::vector<Vec3> points;
  std::vector<FlowSample> samples;
};

struct Divergence {
  Vec3 position;
  std::string near;       ///< A body, an opening or a face; empty in open fluid.
  bool replayed = false;  ///< Whether the step and position are those of the onset.
  std::string message;
};

struct ExpectationResult {
  Expectation expected;
  double actual = 0;   ///< NaN if the run has no such quantity.
  double allowed = 0;  ///< The tolerance in the quantity's own unit.
  bool passed = false;
};

struct Summary {
  std::string name, description;
  RunStatus status = RunStatus::finished;
  std::int64_t steps = 0;
  double time = 0;
  Domain domain;
  Numerics numerics;
  Scaling scaling;
  std::string state_hash;
  FlowTotals totals;
  std::optional<double> permeability, velocity_change;
  std::vector<PortFlow> ports;
  std::vector<BodySummary> bodies;
  std::vector<ProbeSummary> probes;
  ExecutionInfo execution;
  double mlups = 0, seconds = 0, setup_seconds = 0;
  std::optional<Divergence> divergence;
  std::vector<ExpectationResult> expectations;
  std::vector<std::string> warnings;
};

inline constexpr const char* summary_name = "summary.json";

/// The text of summary.json. A number that is not finite becomes null.
std::string summary_json(const Summary& summary);

/// Every number of summary.json by its path, such as "probes.centre.velocity[3][0]".
std::map<std::string, double> summary_numbers(const Summary& summary);

/// The main results, as `ostro run` prints them.
std::string summary_text(const Summary& summary);

}  // namespace ostro
