// What a study keeps of one run. It is read from summary.json, so a resumed study finds the same.
#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/error.hpp"
#include "run/results/trust.hpp"

namespace ostro {

struct RunQuantity {
  std::string path;  ///< A path into summary.json, or an `expect` entry's expression.
  double value = 0;  ///< It is NaN where the summary has null.
};

struct Comparison {
  std::string quantity, source;
  double actual = 0, reference = 0;
  double tolerance = 0;  ///< It is in the quantity's own unit.
  bool passed = false;
};

struct RunResult {
  /// This is the status of summary.json, or pending, or failed if an error ended the run.
  std::string status = "pending";
  ExitCode failure = ExitCode::done;
  std::string message;  ///< Why the run diverged or failed.
  std::string state_hash;
  std::int64_t steps = 0;
  double seconds = 0;
  /// They are in the summary's order. There are none unless the run is complete.
  std::vector<RunQuantity> quantities;
  std::vector<std::string> headline;  ///< The few of them that a person asks for first.
  std::vector<Comparison> comparisons;
  std::vector<std::string> warnings;
  std::optional<Trust> trust;  ///< It is not set if the summary has none.
  bool has_constant_drive = false;
  /// The sections of the scalars, such as "heat" and "species.dye", with whether each has a constant drive.
  std::map<std::string, bool> scalars;

  [[nodiscard]] bool is_complete() const {
    return status == "finished" || status == "steady" || status == "converged" || status == "departed";
  }
  [[nodiscard]] bool met_expectations() const;
  /// Returns nothing if there is no such quantity, or it is not finite.
  [[nodiscard]] std::optional<double> find(std::string_view path) const;
  /// Returns the half-width of the 95 % interval, if the quantity is a mean.
  [[nodiscard]] std::optional<double> interval_of(std::string_view path) const;
  /// Returns how far the quantity may lie from what an endless run would give: a mean's interval, or for a
  /// last value under a constant drive, what is left of the transient. `size` is that of the quantity's kind.
  [[nodiscard]] double unsettled_part(const std::string& path, double size) const;
  /// Returns the section of the scalar that a quantity belongs to, or nothing for one of the flow.
  [[nodiscard]] std::optional<std::string> scalar_of(const std::string& path) const;
  /// Returns the range of the case's temperatures if the quantity is one of them.
  [[nodiscard]] std::optional<double> range_of_temperature(const std::string& path) const;
};

/// The result is pending if the folder holds no summary that can be read.
RunResult read_run_result(const std::filesystem::path& folder);

/// Returns the quantities of any of the runs, each once, in the order first met.
std::vector<std::string> quantity_paths(std::span<const RunResult> results);
std::vector<std::string> headline_paths(std::span<const RunResult> results);

/// Returns the gravest outcome: a failure, then a divergence, then a failed `expect` entry.
ExitCode exit_code_of(std::span<const RunResult> results);

/// Returns "probes.axis.velocity" for "probes.axis.velocity[3][0]".
std::string without_indices(std::string_view path);

}  // namespace ostro
