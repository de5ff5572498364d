// The series of .vti snapshots and their .pvd indexes: the fields, and each view.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "io/output/background.hpp"
#include "io/output/checkpoint.hpp"
#include "io/output/folder.hpp"
#include "io/output/schedule.hpp"

namespace ostro {

struct SnapshotSeries {
  std::string name;  ///< The index is <name>.pvd, and the snapshots lie in the folder <name>.
  Region region;
  Cadence cadence;
  std::vector<std::int64_t> steps;  ///< Those written so far.

  [[nodiscard]] std::string index_name() const { return name + ".pvd"; }
  /// With "*" for the step, the name of them all.
  [[nodiscard]] std::string file_name(const std::string& step) const;
};

inline constexpr const char* main_series_name = "fields";

/// Empty if the job writes no fields.
std::vector<SnapshotSeries> snapshot_series(const Job& job, const Scaling& scaling);

class Snapshots {
 public:
  Snapshots(const OutputFolder& folder, const Job& job, const Scaling& scaling);

  /// Takes each series back to the checkpoint: later snapshots will be written again.
  void reopen(const RunLedger& ledger);

  [[nodiscard]] std::int64_t next_pause(std::int64_t step) const;
  /// Both copy the fields and return; another thread writes them.
  void write_due(Simulation& simulation);
  void write_all(Simulation& simulation);
  /// The whole domain, whatever the job asks for. Returns the name of the file.
  std::string write_diverged(Simulation& simulation);
  static constexpr const char* diverged_name = "fields/diverged.vti";

  /// Both throw what the writing thread threw.
  void throw_if_failed() { writer_.throw_if_failed(); }
  void finish() { writer_.finish(); }
  /// Waits for the writing thread, and notes what each index lists.
  void save(RunLedger& ledger);

 private:
  void write(SnapshotSeries& series, Simulation& simulation);
  template <class Real>
  void submit(const SnapshotSeries& series, Simulation& simulation);

  const OutputFolder& folder_;
  const Job& job_;
  double time_step_;
  std::vector<SnapshotSeries> series_;
  BackgroundWriter writer_;
};

}  // namespace ostro
