// All that a run writes to its output folder. Every rank makes the same calls: each writes its own pieces of
// the snapshots, and the first all the rest.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "report/picture/pictures.hpp"
#include "run/monitors/snapshots.hpp"
#include "run/monitors/tables.hpp"
#include "run/run_destination.hpp"
#include "run/stopwatch.hpp"

namespace ostro {

class WallMeans;

class RunOutput {
 public:
  /// Takes the folder back to its checkpoint, which the simulation holds, or else clears it.
  RunOutput(RunDestination& destination, const RunPlan& plan, const HistoryCells& cells,
            Simulation& simulation, const RunCallbacks& callbacks);

  [[nodiscard]] const std::filesystem::path& root() const { return files_.root(); }
  RunTables& tables() { return tables_; }

  /// The next step at which something needs the simulation to pause.
  [[nodiscard]] std::int64_t next_pause(std::int64_t step) const;
  /// Writes the snapshots and pictures of the present step.
  void write_due();
  /// Moves rows to the disk about once a second, and throws what a writing thread threw.
  void keep_up();
  void write_checkpoint(RunLedger& ledger);

  /// Ends the tables of a run that has come to its end. It follows the last checkpoint.
  void write_last_rows(const HistoryCells& cells, const StepRecord* departure);
  /// A flow that has diverged is not saved, so its tables are all that there is to keep.
  void note_divergence();
  /// Returns the snapshot's path.
  std::filesystem::path write_diverged();
  /// Writes the profiles and summary.json, which takes little time.
  void write_summary(const Summary& summary);
  /// Writes the last snapshot and the surfaces of a run that has come to its end, and the pictures and the
  /// report of any run. A request to stop cuts surfaces and pictures short. Returns warnings, which join
  /// summary.json.
  std::vector<std::string> write_slow_outputs(Summary summary, const WallMeans& means, bool is_stopping);

 private:
  /// A failure ends the drawing, and not the run.
  void draw(const std::function<void(Pictures&)>& action);
  /// Collective. The seconds since a stop was first asked for; negative if none was.
  double seconds_since_stop();
  /// These two return false if a stop cut them short.
  bool write_surfaces(const Summary& summary, const WallMeans& means);
  bool finish_pictures();

  const Job& job_;
  Simulation& simulation_;
  const RunCallbacks& callbacks_;
  Ranks& ranks_;
  OutputFolder* folder_;  ///< Only the first rank has one.
  OwnFiles unopened_;
  OwnFiles& files_;  ///< The folder; on the other ranks it only tells the path.
  RunTables tables_;
  Snapshots snapshots_;
  std::optional<Pictures> pictures_;
  std::vector<std::string> late_warnings_;
  Stopwatch since_flush_;
  double seconds_between_flushes_ = 1;
  std::optional<Stopwatch> since_stop_;
  std::optional<UnsavedWork> unsaved_{std::in_place};
};

}  // namespace ostro
