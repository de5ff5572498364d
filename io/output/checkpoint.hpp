// The checkpoint file: all that a run needs to go on as if it had never stopped. docs/restart.md has the
// layout.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace ostro {

class Simulation;

/// What a run knows besides the flow itself.
struct RunLedger {
  std::int64_t step = 0;
  std::map<std::string, std::string> physics;
  double velocity_change = 0;  ///< Per reference time, at `velocity_change_step`.
  std::int64_t velocity_change_step = 0;
  std::string held_totals;  ///< The columns of history.csv that the next rows of forces repeat.
  std::string waiting_row;  ///< A row of forces at `step` that history.csv does not have yet.
  std::map<std::string, std::int64_t> table_bytes;             ///< The length of each CSV file.
  std::map<std::string, std::vector<std::int64_t>> snapshots;  ///< The steps that each index lists.
  std::vector<std::vector<double>> load_series;                ///< LoadSeries::save() of each body.
  std::int64_t timed_steps = 0;  ///< What the writing process had done, in `timed_seconds`.
  double timed_seconds = 0;
};

inline constexpr const char* latest_checkpoint_name = "checkpoint/latest.ckpt";
inline constexpr const char* previous_checkpoint_name = "checkpoint/previous.ckpt";

/// Streams the state into the latest checkpoint of an output folder. The one before becomes the previous.
void write_checkpoint(const std::filesystem::path& folder, const RunLedger& ledger, Simulation& simulation);

/// A checkpoint whose checksum has been verified.
struct Checkpoint {
  std::filesystem::path file;
  RunLedger ledger;
  std::int64_t state_begin = 0, state_end = 0;

  /// Throws Error (bad input) if the state does not fit the simulation.
  void restore(Simulation& simulation) const;
};

struct CheckpointSearch {
  std::optional<Checkpoint> found;
  std::vector<std::string> faults;  ///< What is wrong with each file that was passed over.
};

/// The newest sound checkpoint of an output folder. Throws Error (bad input) for one of a later format.
CheckpointSearch find_checkpoint(const std::filesystem::path& folder);

}  // namespace ostro
