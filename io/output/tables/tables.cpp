#include "io/output/tables/tables.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>

namespace ostro {
namespace {

void add_vector_columns(std::vector<std::string>& columns, const std::string& name, int dimensions) {
  for (int axis = 0; axis < dimensions; ++axis) columns.push_back(name + "_" + "xyz"[axis]);
}

void append_vector(std::string& row, Vec3 vector, int dimensions) {
  for (int axis = 0; axis < dimensions; ++axis) append_cell(row, vector[axis]);
}

std::vector<std::string> history_columns(const Job& job, bool with_dissipation) {
  std::vector<std::string> columns{"time", "step"};
  for (const HistoryCell& cell : total_cells(job, {})) columns.push_back(cell.column);
  if (!job.flow.bodies.empty()) columns.emplace_back("totals_step");
  for (const Body& body : job.flow.bodies)
    for_each_load_cell(job.flow.domain.dimensions, {}, {}, [&](const char* column, double /*value*/) {
      columns.push_back("bodies." + body.name + "." + column);
    });
  for (const HistoryCell& cell : dissipation_cells({})) {
    if (with_dissipation) columns.push_back(cell.column);
  }
  return columns;
}

std::vector<std::string> probe_columns(int dimensions) {
  std::vector<std::string> columns{"time", "step", "point", "x", "y"};
  if (dimensions == 3) columns.emplace_back("z");
  add_vector_columns(columns, "velocity", dimensions);
  columns.emplace_back("pressure");
  return columns;
}

}  // namespace

std::vector<std::string> table_names(const Case& flow) {
  std::vector<std::string> names{history_name};
  for (const Probe& probe : flow.probes) names.push_back("probes/" + file_name_for(probe.name) + ".csv");
  return names;
}

RunTables::RunTables(const std::filesystem::path& folder, const Job& job, const Schedule& schedule,
                     const Simulation& simulation)
    : folder_(folder),
      job_(job),
      flow_(job.flow),
      schedule_(schedule),
      time_step_(simulation.scaling().units.time_step),
      scales_(force_scales(simulation)),
      names_(table_names(flow_)),
      next_force_row_(schedule.forces.next_after(simulation.step())) {
  for (std::size_t probe = 0; probe < flow_.probes.size(); ++probe)
    if (flow_.probes[probe].every_step) observed_probes_.push_back(probe);
  if (!flow_.execution.ranks->is_first()) return;
  tables_.emplace_back(folder / history_name, history_columns(job, true));
  for (std::size_t table = 1; table < names_.size(); ++table)
    tables_.emplace_back(folder / names_[table], probe_columns(flow_.domain.dimensions));
}

void RunTables::create() {
  for (CsvTable& table : tables_) table.create();
}

std::string RunTables::set_aside_name(const std::string& table, const std::string& step) {
  return table.substr(0, table.rfind('.')) + ".before_" + step + ".csv";
}

std::vector<std::string> RunTables::reopen(const RunLedger& ledger) {
  std::vector<std::string> warnings;
  held_totals_ = ledger.held_totals;
  waiting_row_ = ledger.waiting_row;
  has_dissipation_ = ledger.history_has_dissipation;
  if (!tables_.empty())
    tables_[0] = CsvTable(folder_ / history_name, history_columns(job_, has_dissipation_));
  for (std::size_t table = 0; table < tables_.size(); ++table) {
    const std::string& name = names_[table];
    const auto known = ledger.table_bytes.find(name);
    if (known != ledger.table_bytes.end() && tables_[table].reopen(known->second)) continue;
    if (table == 0) {
      held_totals_.clear();
      waiting_row_.clear();
      has_dissipation_ = true;
      tables_[0] = CsvTable(folder_ / history_name, history_columns(job_, true));
    }
    if (known != ledger.table_bytes.end()) {
      std::string warning = fmt::format(
          "{} is missing, was edited or has other columns now, so it starts anew "
          "after step {}",
          name, ledger.step);
      const std::string aside = set_aside_name(name, std::to_string(ledger.step));
      if (!path_exists(folder_ / aside) &&
          std::rename((folder_ / name).c_str(), (folder_ / aside).c_str()) == 0)
        warning += "; the earlier rows are in " + aside;
      warnings.push_back(warning);
    }
    tables_[table].create();
  }
  return warnings;
}

std::int64_t RunTables::next_pause(std::int64_t step) const {
  std::int64_t next = no_step;
  for (std::size_t probe = 0; probe < flow_.probes.size(); ++probe)
    if (!flow_.probes[probe].every_step) next = std::min(next, schedule_.probes[probe].next_after(step));
  return next;
}

std::string RunTables::row_start(std::int64_t step) const {
  std::string row;
  append_cell(row, double(step) * time_step_);
  return row + ',' + std::to_string(step);
}

std::string RunTables::history_row(std::int64_t step, const std::vector<BodyLoad>& loads) const {
  const std::size_t before_dissipation =
      has_dissipation_ ? held_totals_.rfind(',', held_totals_.rfind(',') - 1) : held_totals_.size();
  std::string row = row_start(step) + ',' + held_totals_.substr(0, before_dissipation);
  for (std::size_t body = 0; body < loads.size(); ++body)
    for_each_load_cell(flow_.domain.dimensions, loads[body], scales_[body],
                       [&](const char* /*column*/, double value) { append_cell(row, value); });
  return row + held_totals_.substr(before_dissipation);
}

void RunTables::observe(const StepRecord& record) {
  if (!waiting_row_.empty()) {
    add_row(0, waiting_row_);
    waiting_row_.clear();
  }
  if (record.step == next_force_row_) {
    if (!held_totals_.empty()) waiting_row_ = history_row(record.step, record.loads);
    next_force_row_ = schedule_.forces.next_after(record.step);
  }
  for (const std::size_t probe : observed_probes_)
    if (schedule_.probes[probe].is_due(record.step)) add_probe_rows(probe, record.step, record.probes[probe]);
}

void RunTables::add_row(std::size_t table, std::string_view row) {
  if (!tables_.empty()) tables_[table].add_row(row);
}

void RunTables::add_history_row(Simulation& simulation, const FlowRecord& record) {
  held_totals_.clear();
  for (const HistoryCell& cell : total_cells(job_, record)) append_cell(held_totals_, cell.value);
  if (!flow_.bodies.empty()) held_totals_ += ',' + std::to_string(simulation.step());
  for (const HistoryCell& cell : dissipation_cells(record)) {
    if (has_dissipation_) append_cell(held_totals_, cell.value);
  }
  waiting_row_.clear();
  add_row(0, history_row(simulation.step(), simulation.loads()));
}

void RunTables::add_probe_rows(std::size_t probe, std::int64_t step, const std::vector<FlowSample>& samples) {
  const std::string start = row_start(step);
  std::string row;
  for (std::size_t point = 0; point < samples.size(); ++point) {
    row = start + ',' + std::to_string(point);
    append_vector(row, flow_.probes[probe].points[point], flow_.domain.dimensions);
    append_vector(row, samples[point].velocity, flow_.domain.dimensions);
    append_cell(row, samples[point].pressure);
    add_row(probe + 1, row);
  }
}

void RunTables::add_due_probe_rows(Simulation& simulation) {
  const std::int64_t step = simulation.step();
  std::vector<std::vector<FlowSample>> samples;
  for (std::size_t probe = 0; probe < flow_.probes.size(); ++probe) {
    if (!schedule_.probes[probe].is_due(step) || (flow_.probes[probe].every_step && step > 0)) continue;
    if (samples.empty()) samples = simulation.probes();
    add_probe_rows(probe, step, samples[probe]);
  }
}

void RunTables::add_last_rows(Simulation& simulation, const FlowRecord& record) {
  const std::int64_t step = simulation.step();
  if (!schedule_.history.is_due(step)) add_history_row(simulation, record);
  const auto samples = simulation.probes();
  for (std::size_t probe = 0; probe < flow_.probes.size(); ++probe)
    if (!schedule_.probes[probe].is_due(step)) add_probe_rows(probe, step, samples[probe]);
}

void RunTables::approve() {
  for (CsvTable& table : tables_) table.approve();
}

void RunTables::flush() {
  for (CsvTable& table : tables_) table.flush();
}

std::size_t RunTables::waiting_bytes() const {
  std::size_t bytes = 0;
  for (const CsvTable& table : tables_) bytes += table.waiting_bytes();
  return bytes;
}

void RunTables::save(RunLedger& ledger) {
  ledger.history_has_dissipation = has_dissipation_;
  ledger.held_totals = held_totals_;
  ledger.waiting_row = waiting_row_;
  for (std::size_t table = 0; table < tables_.size(); ++table) {
    tables_[table].flush(true);
    ledger.table_bytes[names_[table]] = tables_[table].file_bytes();
  }
}

}  // namespace ostro
