// The results of a run, and their two forms: summary.json and a few lines for people.
#pragma once

#include <cmath>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "io/job.hpp"
#include "run/monitors/profiles.hpp"
#include "run/motion/motion_results.hpp"
#include "run/results/permeability.hpp"
#include "run/results/trust.hpp"
#include "run/transport/scalar_results.hpp"
#include "setup/units/scaling.hpp"
#include "statistics/load_series.hpp"

namespace ostro {

enum class RunStatus { finished, steady, diverged, interrupted, converged, running, departed };

const char* name_of(RunStatus status);
/// Whether the run came to an end that its case asks for, or that a body's departure sets.
inline bool has_ended(RunStatus status) {
  return status == RunStatus::finished || status == RunStatus::steady || status == RunStatus::converged ||
         status == RunStatus::departed;
}

struct BodyStatistics {
  double from = 0;  ///< s
  SignalStatistics cd, cl;
  double strouhal = 0;
  int periods = 0;
  Triple<SignalStatistics> force;
  std::optional<SignalStatistics> cm;
  /// A run that went on from the checkpoint of an earlier version may lack the torque, and then the power.
  std::optional<Triple<SignalStatistics>> torque;
  SignalStatistics power;
  std::optional<MotionStatistics> motion;
};

struct PortStatistics {
  SignalStatistics flow_rate, pressure;
};

struct FlowStatistics {
  double from = 0;  ///< s
  Triple<SignalStatistics> mean_velocity;
  SignalStatistics kinetic_energy, enstrophy, permeability, pressure_drop;
  std::vector<PortStatistics> ports;                         ///< One for each of Summary::ports.
  SignalStatistics driving_acceleration, pressure_gradient;  ///< With a bulk velocity.
};

struct NamedValue {
  std::string name;
  double value = 0;
};

/// Of the time-averaged fields.
struct AveragingSpan {
  double from = 0;  ///< s
  std::int64_t samples = 0;
};

struct ConfidenceResult {
  std::string quantity;
  double mean = 0, interval = 0, wanted = 0;

  [[nodiscard]] bool is_met() const { return interval < wanted; }
};

struct RankUsage {
  std::int64_t peak_memory = 0;  ///< The process's largest resident size, in bytes.
  ExchangeTimes exchange;
};

/// Half a cell in wall units, over a wall's area.
struct YPlus {
  double mean = 0, max = 0;
};

/// A face that has a wall model. The shears are means over its area, in Pa.
struct WallSummary {
  int face = 0;
  YPlus y_plus;
  Vec3 shear, mean_shear;  ///< At the last step, and over time.
};

struct BodySummary {
  std::string name;
  double volume = 0;
  BodyLoad load;
  double cd = 0, cl = 0;
  std::optional<BodyStatistics> statistics;
  bool has_coefficients = true;  ///< Whether cd and cl mean something: see has_coefficients().
  double cm = 0;
  YPlus y_plus;
  std::optional<MotionSummary> motion;  ///< Is set if the body moves.
  std::optional<Rotor> rotor;
};

/// The active cells of one spacing.
struct LevelSummary {
  double spacing = 0, time_step = 0;
  std::int64_t cells = 0, solid_cells = 0;  ///< The first counts the fluid ones.
};

struct ProbeSummary {
  std::string name;
  std::vector<Vec3> points;
  std::vector<FlowSample> samples;
  ProbeScalars scalars;
};

inline ResultPath path_of_probe(const ProbeSummary& probe, const ScalarResults& scalar) {
  return below({"probes", probe.name}, keys_in_probe(scalar));
}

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
  Numerics numerics;  ///< Its wall_model tells whether any wall has one.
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
  std::vector<NamedValue> flow_values;  ///< What the monitors add to `flow` in summary.json.
  std::optional<FlowStatistics> statistics;
  std::optional<AveragingSpan> averages;
  std::vector<ProfileSummary> profiles;
  std::vector<ConfidenceResult> confidence;
  std::vector<RankUsage> ranks = {RankUsage()};
  /// For expect[].at: the history's values by time and column. They are not in summary.json.
  std::map<double, std::map<std::string, double>> marked_rows;
  PorousSample sample;  ///< With a permeability.
  /// Whether the drive is constant and not zero, so that the answer is the state that the flow tends to.
  bool is_to_settle = false;
  std::optional<double> distance_to_steady;  ///< Set if the flow is closing in on a steady state.
  std::optional<double> drive_period;        ///< s
  double peak_density_variation = 0;
  Trust trust;
  std::vector<WallSummary> walls;
  std::vector<LevelSummary> levels;  ///< From the coarsest to the finest.
  std::int64_t updates = 0;          ///< Of fluid cells, within `seconds`.
  /// They are in the order of scalar_names(). A run that has diverged has none.
  std::vector<ScalarResults> scalars;
  std::optional<double> frozen_since;  ///< The time from which the steady flow was no longer stepped, s.
  /// The mean torque on the other bodies over that on the rotors, with the sign changed. See
  /// rotor_in_vessel().
  std::optional<SignalStatistics> torque_balance;
  std::optional<DepartureSummary> departure;

  /// One of flow_values, or NaN if there is none of that name.
  [[nodiscard]] double flow_value(std::string_view value_name) const;
  [[nodiscard]] bool has_bulk_velocity() const { return !std::isnan(flow_value("bulk_speed")); }
};

/// More bodies than this are neither printed nor judged one by one.
inline constexpr std::size_t most_listed_bodies = 12;

inline constexpr const char* summary_name = "summary.json";

/// The text of summary.json. A number that is not finite becomes null.
std::string summary_json(const Summary& summary);

/// Every number of summary.json by its path, such as "probes.centre.velocity[3][0]".
std::map<std::string, double> summary_numbers(const Summary& summary);

/// The main results, as `ostro run` prints them.
std::string summary_text(const Summary& summary);

}  // namespace ostro
