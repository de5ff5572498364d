// The checkpoint file: all that a run needs to go on as if it had never stopped.
// docs/internals/checkpoints.md has the layout.
#pragma once

#include <array>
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
  double velocity_change = 0;  ///< Per reference time, at `velocity_change_step`.
  std::int64_t velocity_change_step = 0;
  std::string held_totals;  ///< The columns of history.csv that the next rows of forces repeat.
  std::string waiting_row;  ///< A row of forces at `step` that history.csv does not have yet.
  std::map<std::string, std::int64_t> table_bytes;             ///< The length of each CSV file.
  std::map<std::string, std::vector<std::int64_t>> snapshots;  ///< The steps that each index lists.
  std::vector<std::vector<double>> load_series;                ///< LoadSeries::save() of each body.
  std::int64_t timed_steps = 0;  ///< What the writing process had done, in `timed_seconds`.
  double timed_seconds = 0;

  // Format 1 lacks the rest.
  struct DissipationMemory {
    std::vector<std::array<double, 2>> energies;   ///< The step and the kinetic energy of the latest rows.
    std::array<double, 2> peak{}, viscous_peak{};  ///< Each with its time.
  } dissipation;
  bool history_has_dissipation = false;
  std::vector<double> totals_series;  ///< SampledSeries::save()
  std::map<std::int64_t, std::map<std::string, double>>
      marked_rows;                    ///< The history's values for expect[].at.
  std::vector<std::string> settings;  ///< KEY=VALUE for each value that a program changed between steps.
  bool has_averages = false;
  std::int64_t averages_from = 0;       ///< The step of their first sample.
  std::int64_t next_settling_test = 0;  ///< The step at which they are next tested for the transient.

  // A header of any format may lack these.
  std::vector<std::string> bodies, openings;  ///< Their names, in the order of their series and states.
  std::map<std::string, std::string> pivots;  ///< By key, the point that each body's torque is taken about.
  struct Start {
    bool is_known = false;
    std::string folder, state_hash;  ///< Of initial.from; empty if the run has none.
  } start;
  double sample_period = 0;        ///< The steps between the samples of the averages.
  std::uint64_t case_digest = 0;   ///< Of the case.yaml that the run wrote.
  std::vector<double> steadiness;  ///< Steadiness::save(). Empty in the checkpoints that have none.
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
/// of a later format.
CheckpointSearch find_checkpoint(const std::filesystem::path& path, Ranks& ranks = Ranks::alone());

}  // namespace ostro
