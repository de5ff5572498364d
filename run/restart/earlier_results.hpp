// What the files of an output folder tell of the run that wrote them.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>

#include "run/restart/checkpoint.hpp"

namespace ostro {

struct StoredSummary {
  std::int64_t steps = 0;
  bool has_diverged = false;
  std::string state_hash;
};

/// Returns nothing if the folder has no summary.json that can be read.
std::optional<StoredSummary> read_stored_summary(const std::filesystem::path& folder);

/// The step of the last row of history.csv; zero if there is none.
std::int64_t last_history_step(const std::filesystem::path& folder);

/// For a checkpoint whose header does not name its bodies, openings and start: takes them from the case.yaml
/// of its folder, if there is one.
void read_names_and_start(const std::filesystem::path& folder, RunLedger& ledger);

}  // namespace ostro
