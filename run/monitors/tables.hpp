// history.csv and probes/<name>.csv.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "io/support/csv_table.hpp"
#include "io/support/folder.hpp"
#include "run/monitors/history_row.hpp"
#include "run/restart/checkpoint.hpp"

namespace ostro {

inline constexpr const char* history_name = "history.csv";

/// The names of a case's tables in the output folder: the history, then the probes.
std::vector<std::string> table_names(const Case& flow);

/// Every rank makes the same calls, and only the first keeps the rows.
class RunTables {
 public:
  /// Only the first rank has a folder. `cells` gives the names of the history's columns.
  RunTables(OutputFolder* folder, const RunPlan& plan, const HistoryCells& cells, std::int64_t step);

  /// Both take effect at the folder's next commit.
  void create();
  /// Cuts each table back to the checkpoint. One that cannot go on is renamed to <name>.before_<step>.csv and
  /// started anew; returns a warning for each of those.
  std::vector<std::string> reopen(const RunLedger& ledger);
  /// Computes cd and cl in the rows so far again from their forces, with the present scales.
  void restate_history();

  /// The next step at which the probes need the simulation to pause.
  [[nodiscard]] std::int64_t next_pause(std::int64_t step) const;
  /// Adds the rows that need no pause.
  void observe(const StepRecord& record);
  /// The row is that of the present step, or else that of a departure.
  void add_history_row(const Simulation& simulation, const HistoryCells& cells,
                       const StepRecord* departure = nullptr);
  /// Adds the rows of the probes that are due and that observe() does not serve.
  void add_due_probe_rows(Simulation& simulation);
  /// Ends every table with a full row of the last step, unless it has one.
  void add_last_rows(Simulation& simulation, const HistoryCells& cells, const StepRecord* departure);

  /// These three do for all tables what those of CsvTable do for one.
  void approve();
  void flush();
  [[nodiscard]] std::size_t waiting_bytes() const;
  /// Puts the approved rows on the disk, and notes how far each table has come.
  void save(RunLedger& ledger);
  /// Flushes, and lists each table as it then is. No row may follow.
  void finish();

 private:
  /// Leaves out those of the last columns that the history on the disk began without, and returns their
  /// names.
  std::vector<std::string> match_history_columns(std::int64_t bytes);
  /// Whether observe() serves the probe. The scalars can be read only in a pause.
  [[nodiscard]] bool is_observed(std::size_t probe) const {
    return flow_.probes[probe].every_step && !has_scalars(flow_);
  }
  void start_anew(std::size_t table);
  [[nodiscard]] std::string row_start(std::int64_t step) const;
  [[nodiscard]] std::string history_row(const StepRecord& record) const;
  void add_row(std::size_t table, std::string_view row);
  void add_probe_rows(std::size_t probe, std::int64_t step, const std::vector<FlowSample>& samples,
                      const ProbeScalars& scalars = {});
  /// Reads the probes that pass the test, and adds their rows.
  void read_probes(Simulation& simulation, const std::function<bool(std::size_t probe)>& is_wanted);

  OutputFolder* folder_;
  const Case& flow_;
  const Schedule& schedule_;
  double time_step_;
  const std::vector<ForceScale>& scales_;
  std::vector<std::string> names_;
  std::vector<CsvTable> tables_;  ///< Empty on the other ranks.
  std::vector<std::string> history_columns_;
  std::size_t columns_after_forces_;
  std::vector<std::size_t> observed_probes_;
  std::string held_totals_;  ///< The monitors' cells of the last full row, which the rows of forces repeat.
  std::string waiting_row_;  ///< Forces of the newest step, held back in case a full row takes their place.
  std::int64_t next_force_row_ = 0;
};

}  // namespace ostro
