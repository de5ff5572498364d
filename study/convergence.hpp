// A grid study: one case at several resolutions, and the error that the grid leaves in each result.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "study/grid_levels.hpp"
#include "study/richardson.hpp"

namespace ostro {

struct ConvergedQuantity {
  std::string path;
  GridSequence sequence;
  GridError error;
  std::optional<Comparison> expected;  ///< On the finest level.
  bool is_headline = false;

  [[nodiscard]] bool band_holds(double value) const;
};

struct Convergence {
  GridLevels plan;
  Study study;
  /// From the finest levels in a row that are complete; empty unless they are three or more.
  std::vector<ConvergedQuantity> quantities;

  /// As that of a sweep, but only the finest level's `expect` entries count.
  [[nodiscard]] ExitCode exit_code() const;
};

/// Writes convergence.json, report.html and a folder for each level. Throws as run_study does.
Convergence run_convergence(const StudyRequest& request, const Refinement& refinement,
                            const StudyCallbacks& callbacks = {});

inline constexpr const char* convergence_name = "convergence.json";

std::string convergence_json(const Convergence& convergence);
/// GridLevels::fitted_time of the study in `folder`, if it holds one.
std::optional<double> read_fitted_time(const std::filesystem::path& folder);

/// The main results, as `ostro converge` prints them.
std::string convergence_text(const Convergence& convergence);

}  // namespace ostro
