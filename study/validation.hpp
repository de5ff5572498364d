// The shipped cases, held against their references.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "study/batch.hpp"

namespace ostro {

struct ShippedCase {
  std::string name;
  std::filesystem::path file;
  bool is_quick = false;               ///< Whether the quick set has it.
  std::vector<std::string> reduction;  ///< The overrides that it takes there.
};

/// Returns share/ostro/cases of the installation or the build folder that this program is in. Throws Error
/// (bad input) if there is none.
std::filesystem::path find_shipped_cases();

/// Returns the folder's case files by name, with their lines of reduced.txt.
std::vector<ShippedCase> list_shipped_cases(const std::filesystem::path& folder);

struct ValidationRequest {
  std::filesystem::path cases;
  std::vector<std::string> names;  ///< If it is empty, the whole set runs.
  bool full = false;
  std::filesystem::path folder;  ///< Keeps each case's output; if empty, nothing is kept.
  MachineChoice machine;
  /// Runs so many generated cases in place of those in `cases`, from this seed on.
  int generated = 0, first_seed = 1;
};

struct ValidatedCase {
  std::string name, description;
  std::string grid, scheme;            ///< Examples are "440 x 82" and "D2Q9 trt fp32".
  std::vector<std::string> reduction;  ///< It is empty if the case ran as shipped.
  /// For each `expect` entry: its tolerance at full size over the one used, which is 1 or less.
  std::vector<double> full_size_shares;
  /// For each `expect` entry: whether it shows only that the run stays bounded, and not that it is right.
  std::vector<bool> tests_stability;
  RunResult result;

  [[nodiscard]] bool has_wider_limit(std::size_t entry) const {
    return full_size_shares.at(entry) < 1 - 1e-9;
  }
};

struct Validation {
  bool full = false;
  std::string backend, device;
  std::vector<ValidatedCase> cases;
  std::vector<std::string> left_out;  ///< The cases that only the full set has.
  double seconds = 0;
  ExitCode code = ExitCode::done;
};

/// A case that cannot run is a result. Throws Error (bad input) for an unknown name.
Validation run_validation(ValidationRequest request, const StudyCallbacks& callbacks = {});

std::string validation_text(const Validation& validation);
std::string validation_markdown(const Validation& validation);
std::string validation_json(const Validation& validation);

}  // namespace ostro
