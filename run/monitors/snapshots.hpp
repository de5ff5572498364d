// The series of snapshots and their .pvd indexes: the fields, and each view. A snapshot is a .vti, or from
// several ranks a .pvti that joins a piece from each. That of a refined case is a .vtm that joins a .vtu for
// each spacing, and the first rank writes all of them. Moving bodies have a series of their own, with a .vtp
// at each step at which any other series has a snapshot.
#pragma once

#include <atomic>
#include <cstdint>
#include <deque>
#include <memory>
#include <string>
#include <vector>

#include "io/fields/level_mesh.hpp"
#include "io/fields/moving_surfaces.hpp"
#include "io/support/background.hpp"
#include "io/support/folder.hpp"
#include "io/support/schedule.hpp"
#include "run/restart/checkpoint.hpp"
#include "run/stopwatch.hpp"

namespace ostro {

inline constexpr const char *main_series_name = "fields", *moving_series_name = "moving_bodies";

struct SnapshotSeries {
  std::string name;  ///< The index is <name>.pvd, and the snapshots lie in the folder <name>.
  Region region;
  Cadence cadence;
  Filter filter = Filter::none;
  std::optional<Box> cutout;
  std::shared_ptr<const LevelMesh> mesh;  ///< A refined case makes it for the first snapshot.
  std::vector<std::int64_t> steps;        ///< Those written so far.
  // These two belong to the writing thread.
  std::string index_rows;
  bool index_is_stale = false;

  [[nodiscard]] std::string index_name() const { return name + ".pvd"; }
  [[nodiscard]] bool is_of_bodies() const { return name == moving_series_name; }
  /// A snapshot's name without its ending. With "*" for the step, that of them all.
  [[nodiscard]] std::string stem(const std::string& step) const;
  /// About how many cells a snapshot holds.
  [[nodiscard]] double cells(const Case& flow) const;
  /// About how large its files are, if the fields of a cell take `cell_bytes`.
  [[nodiscard]] double file_bytes(const Case& flow, double cell_bytes) const;
};

/// Returns the series of fields, and none if the job writes no fields.
std::vector<SnapshotSeries> snapshot_series(const Job& job, const Scaling& scaling);
/// Every file that Snapshots may write, as OutputFolder::refuse_foreign_files takes them.
std::vector<std::string> snapshot_names(const Job& job, const Scaling& scaling);

/// Every rank makes the same calls.
class Snapshots {
 public:
  Snapshots(OwnFiles& files, const Job& job, const Scaling& scaling);

  /// Takes each series back to the checkpoint: later snapshots will be written again.
  void reopen(const RunLedger& ledger);

  [[nodiscard]] std::int64_t next_pause(std::int64_t step) const;
  /// Both copy the fields and return; another thread writes them.
  void write_due(Simulation& simulation);
  void write_all(Simulation& simulation);
  /// Writes the whole domain, whatever the job asks for. Returns the name of the file.
  std::string write_diverged(Simulation& simulation);

  /// Joins and lists the snapshots whose pieces are on the disk by now.
  void publish();
  /// These three throw what the writing thread threw. The first is no collective call, and does not wait: it
  /// has the snapshots so far committed and listed.
  void keep_up();
  void finish();
  /// Waits for the writing thread, and notes what each index lists.
  void save(RunLedger& ledger);

 private:
  /// A snapshot whose pieces are not yet joined.
  struct Unpublished {
    std::shared_ptr<FileStamp> own_piece;  ///< Filled in by the writing thread.
    std::function<void(const std::vector<FileStamp>&)> join;
  };

  void reopen_series(SnapshotSeries& series, const std::vector<std::int64_t>& steps);
  void list(SnapshotSeries& series, std::int64_t step, const char* ending) const;
  /// The ending of the file that an index lists for a new snapshot.
  [[nodiscard]] const char* listed_ending() const;
  /// Both need the writing thread, or that it is idle. An index is written whole, so the second leaves time
  /// between writes.
  void write_indexes();
  void write_indexes_if_due();
  void drain();
  void write(SnapshotSeries& series, Simulation& simulation);
  void write_moving_bodies(Simulation& simulation);
  /// `add_to_index` runs on the first rank once the snapshot is whole.
  template <class Real>
  void submit(Simulation& simulation, const std::string& stem, SnapshotSeries& series,
              const std::vector<std::string>& fields, const std::function<void()>& add_to_index);
  template <class Real>
  void submit_levels(Simulation& simulation, const std::string& stem, SnapshotSeries& series,
                     const std::vector<std::string>& fields, const std::function<void()>& add_to_index);

  OwnFiles& files_;
  const Job& job_;
  Ranks& ranks_;
  double time_step_;
  std::vector<SnapshotSeries> series_;      ///< That of the moving bodies comes last, if there is one.
  std::optional<MovingSurfaces> surfaces_;  ///< The first rank makes them for the first snapshot.
  std::deque<Unpublished> unpublished_;
  std::int64_t published_ = 0;
  std::atomic<std::int64_t> written_ = 0;  ///< The snapshots of which this rank has done its part.
  Stopwatch since_indexes_;
  double seconds_between_indexes_ = 0;
  BackgroundWriter writer_;
};

}  // namespace ostro
