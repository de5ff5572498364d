// What a study keeps of one run. It is read from summary.json, so a resumed study finds the same.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/error.hpp"
#include "run/results/trust.hpp"

namespace ostro {

struct RunQuantity {
  std::string path;  ///< Into summary.json, or an `expect` entry's expression.
  double value = 0;  ///< NaN for null.
};

struct Comparison {
  std::string quantity, source;
  double actual = 0, reference = 0;
  double tolerance = 0;  ///< In the quantity's own unit.
  bool passed = false;
};

struct RunResult {
  /// That of summary.json; or pending, or failed if an error ended the run.
  std::string status = "pending";
  ExitCode failure = ExitCode::done;
  std::string message;  ///< Why the run diverged or failed.
  std::string state_hash;
  std::int64_t steps = 0;
  double seconds = 0;
  std::vector<RunQuantity> quantities;  ///< In the summary's order; empty unless the run is complete.
  std::vector<std::string> headline;    ///< The few of them that a person asks for first.
  std::vector<Comparison> comparisons;
  std::vector<std::string> warnings;
  std::optional<Trust> trust;  ///< Not set if the summary has none.
  bool has_constant_drive = false;

  [[nodiscard]] bool is_complete() const {
    return status == "finished" || status == "steady" || status == "converged";
  }
  [[nodiscard]] bool met_expectations() const;
  /// Not set if there is no such quantity, or it is not finite.
  [[nodiscard]] std::optional<double> find(std::string_view path) const;
  /// The half-width of the 95 % interval, if the quantity is a mean.
  [[nodiscard]] std::optional<double> interval_of(std::string_view path) const;
  /// How far the quantity may lie from what an endless run would give: a mean's interval, or for a last value
  /// under a constant drive, what is left of the transient. `size` is that of the quantity's kind.
  [[nodiscard]] double unsettled_part(const std::string& path, double size) const;
};

/// Pending if the folder holds no summary that can be read.
RunResult read_run_result(const std::filesystem::path& folder);

/// The quantities of any of the runs, each once, in the order first met.
std::vector<std::string> quantity_paths(std::span<const RunResult> results);
std::vector<std::string> headline_paths(std::span<const RunResult> results);

/// The gravest outcome: a failure, then a divergence, then a failed `expect` entry.
ExitCode exit_code_of(std::span<const RunResult> results);

/// "probes.axis.velocity" for "probes.axis.velocity[3][0]".
std::string without_indices(std::string_view path);

}  // namespace ostro
