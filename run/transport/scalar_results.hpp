// The results of one scalar, each under its path in summary.json. run/heat/ and run/species/ say which there
// are. The history, the statistics, the test of steadiness and the verdict all work from these lists.
#pragma once

#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "run/transport/scalar_state.hpp"
#include "statistics/batches.hpp"
#include "statistics/steadiness.hpp"

namespace ostro {

/// The keys that lead to a value. A key may hold a dot itself.
using ResultPath = std::vector<std::string>;

std::string dotted(const ResultPath& path);
ResultPath below(ResultPath path, const ResultPath& more);

/// A result that the run follows: it has a column of the history, a mean and a verdict.
struct ScalarQuantity {
  ResultPath path;
  double value = 0;
  double size = 0;  ///< Its changes are judged against this.
  /// Set if it is `factor` times the flow of that boundary, whose means in time the books give exactly.
  std::optional<std::size_t> flow_of;
  double factor = 1;
  bool is_derived = false;  ///< Whether it follows from others, which then speak for it in tests of settling.
  bool is_smoothed = false;                    ///< Whether numerical diffusion changes it.
  std::optional<SignalStatistics> statistics;  ///< Only a summary has them.
};

/// Any other entry of the summary.
struct ScalarDetail {
  ResultPath path;
  std::variant<double, std::string, Vec3, std::monostate> value;
};

/// How a scalar has gone in time. Only a summary has this.
struct ScalarCourse {
  bool has_constant_drive = false;
  std::optional<double> drive_period;  ///< s
  /// Whether its boundaries and sources keep it from becoming uniform, so that its answer is a settled state.
  bool is_sustained = false;
  SteadyEstimate steadiness;
  double numerical_diffusion = 0;         ///< The scheme's own smoothing, as a multiple of the real one.
  std::optional<double> statistics_from;  ///< s
};

struct ScalarResults {
  ResultPath root;    ///< Its own section of the summary.
  std::string label;  ///< Its name in a sentence.
  ScalarState state;
  double conductivity = 0;  ///< The fluid's flux for a unit of gradient.
  std::vector<ScalarQuantity> quantities;
  std::vector<ScalarDetail> details;
  ScalarCourse course;

  [[nodiscard]] bool is_heat() const { return root.size() == 1; }
  /// The number under a path, or NaN if there is none.
  [[nodiscard]] double number(const ResultPath& path) const;
  [[nodiscard]] std::string text(const ResultPath& path) const;
  [[nodiscard]] const ScalarQuantity* quantity(const ResultPath& path) const;

  /// Replaces any detail with that path.
  void set_detail(const ResultPath& path, decltype(ScalarDetail::value) value);
  /// Adds the mean and the extremes of the fluid.
  void add_range();
  /// Adds the flow of a boundary into the fluid, under `path`. `length` is the reference length.
  void add_flow(const ResultPath& path, std::size_t boundary, double length);
  void add_balance();
};

/// A scalar that is not finite has diverged.
bool are_finite(const std::vector<ScalarResults>& scalars);

/// Where a probe's values of a scalar lie, below the probe itself.
ResultPath keys_in_probe(const ScalarResults& results);

}  // namespace ostro
