// The checkpoint file: all that a run needs to go on as if it had never stopped.
// docs/internals/checkpoints.md has the layout.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "core/ranks.hpp"
#include "io/support/files.hpp"

namespace ostro {

class Simulation;

/// What a run knows besides the flow itself.
struct RunLedger {
  std::int64_t step = 0;
  std::map<std::string, std::string> physics;
  std::string held_totals;  ///< The columns of history.csv that the next rows of forces repeat.
  std::string waiting_row;  ///< A row of forces at `step` that history.csv does not have yet.
  std::map<std::string, std::int64_t> table_bytes;             ///< The length of each CSV file.
  std::map<std::string, std::vector<std::int64_t>> snapshots;  ///< The steps that each index lists.
  std::int64_t timed_steps = 0;  ///< What the writing process had done, in `timed_seconds`.
  double timed_seconds = 0;
  std::vector<std::string> settings;  ///< KEY=VALUE for each value that a program changed between steps.
  bool has_averages = false;          ///< Whether the time averages of the fields follow the flow.

  /// The monitors' state, as JSON text by its key in the header. See ledger_entries.hpp.
  std::map<std::string, std::string> entries;
  // The statistics are too long for the header, and follow it as binary numbers.
  /// LoadSeries::save() of each body, and then PitchSeries::save() of those that have one. The
  /// entries say where BodySeries and MorisonSeries follow. SampledSeries::save() of each scalar comes last.
  std::vector<std::vector<double>> load_series;
  std::vector<double> totals_series;  ///< SampledSeries::save() of the totals and their extremes.
  std::vector<double> wall_sums;      ///< The batches of WallMeans.

  // A header may lack these.
  std::vector<std::string> bodies, openings;  ///< Their names, in the order of their series and states.
  std::map<std::string, std::string> pivots;  ///< By key, the point that each body's torque is taken about.
  struct Start {
    bool is_known = false;
    std::string folder, state_hash;  ///< Of initial.from; empty if the run has none.
  } start;
  std::uint64_t case_digest = 0;  ///< Of the case.yaml that the run wrote.
};

inline constexpr const char* latest_checkpoint_name = "checkpoint/latest.ckpt";
inline constexpr const char* previous_checkpoint_name = "checkpoint/previous.ckpt";

/// Streams the state, and the averages if the ledger has any, into the file that `store` makes. All ranks
/// call it, as they do the functions below, and only the first calls `store` or touches a file.
void write_checkpoint(const RunLedger& ledger, Simulation& simulation,
                      const std::function<void(const FileContent&)>& store);

/// A checkpoint whose checksum has been verified.
struct Checkpoint {
  std::filesystem::path file;
  RunLedger ledger;
  std::int64_t state_begin = 0, state_end = 0;
  int format = 0;

  /// Throws Error (bad input) if the state does not fit the simulation.
  void restore(Simulation& simulation, bool with_averages = false) const;
};

struct CheckpointSearch {
  std::optional<Checkpoint> found;
  std::vector<std::string> faults;  ///< What is wrong with each file that was passed over.
};

/// The newest sound checkpoint of an output folder, or the one file named. Throws Error (bad input) for one
/// of a format that this version does not read.
CheckpointSearch find_checkpoint(const std::filesystem::path& path, Ranks& ranks = Ranks::alone());

}  // namespace ostro
