#include "run/monitors/tables.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cerrno>
#include <fstream>

#include "io/case/csv.hpp"
#include "io/support/text.hpp"

namespace ostro {
namespace {

void add_vector_columns(std::vector<std::string>& columns, const std::string& name, int dimensions) {
  for (int axis = 0; axis < dimensions; ++axis) columns.push_back(name + "_" + "xyz"[axis]);
}

void append_vector(std::string& row, Vec3 vector, int dimensions) {
  for (int axis = 0; axis < dimensions; ++axis) append_cell(row, vector[axis]);
}

std::vector<std::string> history_columns(const Case& flow, const HistoryCells& cells) {
  std::vector<std::string> columns{"time", "step"};
  for (const NamedValue& cell : cells.before_forces) columns.push_back(cell.name);
  if (!flow.bodies.empty()) columns.emplace_back("totals_step");
  for_each_body_cell(flow, std::vector<ForceScale>(flow.bodies.size()), blank_record_of(flow),
                     [&](const Body& body, const auto& column, double /*value*/) {
                       columns.push_back("bodies." + body.name + "." + column);
                     });
  for (const NamedValue& cell : cells.after_forces) columns.push_back(cell.name);
  return columns;
}

std::vector<std::string> probe_columns(const Case& flow) {
  const int dimensions = flow.domain.dimensions;
  std::vector<std::string> columns{"time", "step", "point", "x", "y"};
  if (dimensions == 3) columns.emplace_back("z");
  add_vector_columns(columns, "velocity", dimensions);
  columns.emplace_back("pressure");
  if (flow.heat) columns.emplace_back("temperature");
  for (const Species& species : flow.species) columns.push_back("species." + species.name);
  return columns;
}

/// Gives a row of the history the coefficients that follow from its forces.
class RowRestater {
 public:
  RowRestater(const Case& flow, const std::vector<std::string>& columns, std::vector<ForceScale> scales)
      : dimensions_(flow.domain.dimensions), has_cm_(flow.is_tunnel), scales_(std::move(scales)) {
    std::map<std::string, std::size_t> places;
    for (const std::string& column : columns) places.emplace(column, places.size());
    for (const Body& body : flow.bodies) {
      const auto place = [&](const char* name) { return places.at("bodies." + body.name + "." + name); };
      bodies_.push_back({place("force_x"), place("cd"), place("cl")});
    }
  }

  std::string operator()(std::string_view row) const {
    std::vector<std::string> cells = take_csv_row(row).cells;
    for (std::size_t body = 0; body < bodies_.size(); ++body) {
      Vec3 force;
      for (int axis = 0; axis < dimensions_; ++axis)
        force[axis] = parse_number(cells.at(bodies_[body].force + axis));
      append_cell(cells.at(bodies_[body].cd) = "", scales_[body].cd(force));
      append_cell(cells.at(bodies_[body].cl) = "", scales_[body].cl(force));
      if (!has_cm_) continue;
      // The torque's columns come just before cd, and cm just after cl.
      Vec3 torque;
      for (int axis = dimensions_ == 2 ? 2 : 0; axis < 3; ++axis)
        torque[axis] = parse_number(cells.at(bodies_[body].cd - 3 + axis));
      append_cell(cells.at(bodies_[body].cl + 1) = "", scales_[body].cm(torque));
    }
    return fmt::to_string(fmt::join(cells, ","));
  }

 private:
  struct Places {
    std::size_t force, cd, cl;
  };

  int dimensions_;
  bool has_cm_;
  std::vector<ForceScale> scales_;
  std::vector<Places> bodies_;
};

}  // namespace

std::vector<std::string> table_names(const Case& flow) {
  std::vector<std::string> names{history_name};
  for (const Probe& probe : flow.probes) names.push_back("probes/" + file_name_for(probe.name) + ".csv");
  return names;
}

RunTables::RunTables(OutputFolder* folder, const RunPlan& plan, const HistoryCells& cells, std::int64_t step)
    : folder_(folder),
      flow_(plan.job.flow),
      schedule_(plan.schedule),
      time_step_(plan.scaling.units.time_step),
      scales_(plan.force_scales),
      names_(table_names(flow_)),
      history_columns_(history_columns(flow_, cells)),
      columns_after_forces_(cells.after_forces.size()),
      next_force_row_(schedule_.forces.next_after(step)) {
  for (std::size_t probe = 0; probe < flow_.probes.size(); ++probe)
    if (is_observed(probe)) observed_probes_.push_back(probe);
  if (folder == nullptr) return;
  tables_.emplace_back(folder->root() / history_name, history_columns_);
  for (std::size_t table = 1; table < names_.size(); ++table)
    tables_.emplace_back(folder->root() / names_[table], probe_columns(flow_));
}

void RunTables::start_anew(std::size_t table) {
  const std::string& header = tables_[table].header();
  folder_->write_text(names_[table], header);
  folder_->let_grow(names_[table], std::ssize(header));
  tables_[table].go_on_after(std::ssize(header));
}

void RunTables::create() {
  for (std::size_t table = 0; table < tables_.size(); ++table) start_anew(table);
}

std::vector<std::string> RunTables::match_history_columns(std::int64_t bytes) {
  for (std::size_t missing = 1; missing <= columns_after_forces_; ++missing) {
    const auto end = history_columns_.end() - std::ptrdiff_t(missing);
    CsvTable narrower(folder_->root() / history_name, {history_columns_.begin(), end});
    if (!narrower.can_go_on_after(bytes)) continue;
    std::vector<std::string> left_out(end, history_columns_.end());
    tables_[0] = std::move(narrower);
    history_columns_.erase(end, history_columns_.end());
    columns_after_forces_ -= missing;
    return left_out;
  }
  return {};
}

std::vector<std::string> RunTables::reopen(const RunLedger& ledger) {
  std::vector<std::string> warnings;
  for (std::size_t table = 0; table < tables_.size(); ++table) {
    const std::string& name = names_[table];
    const auto known = ledger.table_bytes.find(name);
    const bool is_own = known != ledger.table_bytes.end() && folder_->is_own(name);
    if (is_own && table == 0) {
      if (const std::vector<std::string> left_out = match_history_columns(known->second); !left_out.empty())
        warnings.push_back(fmt::format("{} began without the columns {}, and goes on without them", name,
                                       fmt::join(left_out, ", ")));
    }
    if (is_own && tables_[table].can_go_on_after(known->second)) {
      if (table == 0) {
        held_totals_ = ledger.held_totals;
        waiting_row_ = ledger.waiting_row;
      }
      folder_->let_grow(name, known->second);
      folder_->commit();
      tables_[table].go_on_after(known->second);
      continue;
    }
    const std::string warning =
        fmt::format("{} is missing, was edited or has other columns now, so it starts anew after step {}",
                    name, ledger.step);
    if (name_is_taken(folder_->root() / name)) {
      const std::string stem = fmt::format("{}.before_{}", name.substr(0, name.rfind('.')), ledger.step);
      warnings.push_back(warning + "; the earlier rows are in " + folder_->set_aside(name, stem, ".csv"));
    } else if (known != ledger.table_bytes.end()) {
      warnings.push_back(warning);
    }
    start_anew(table);
  }
  return warnings;
}

void RunTables::restate_history() {
  if (tables_.empty()) return;
  const RowRestater restated(flow_, history_columns_, scales_);
  if (!waiting_row_.empty()) waiting_row_ = restated(waiting_row_);
  const std::filesystem::path path = folder_->root() / history_name;
  folder_->write(history_name, [&](NewFile& file) {
    std::ifstream rows(path, std::ios::binary);
    rows.ignore(std::ssize(tables_[0].header()));
    file.write(tables_[0].header());
    for (std::string row; std::getline(rows, row);) file.write(restated(row) + "\n");
    if (!rows.eof()) fail_on_file("read", path, EIO);
  });
  tables_[0].go_on_after(size_and_time_of(path).size);
  folder_->let_grow(history_name, tables_[0].file_bytes());
  folder_->commit();
}

std::int64_t RunTables::next_pause(std::int64_t step) const {
  std::int64_t next = no_step;
  for (std::size_t probe = 0; probe < flow_.probes.size(); ++probe)
    if (!is_observed(probe)) next = std::min(next, schedule_.probes[probe].next_after(step));
  return next;
}

std::string RunTables::row_start(std::int64_t step) const {
  std::string row;
  append_cell(row, double(step) * time_step_);
  return row + ',' + std::to_string(step);
}

std::string RunTables::history_row(const StepRecord& record) const {
  std::size_t forces_at = held_totals_.size();
  for (std::size_t cell = 0; cell < columns_after_forces_; ++cell)
    forces_at = held_totals_.rfind(',', forces_at - 1);
  std::string row = row_start(record.step) + ',' + held_totals_.substr(0, forces_at);
  for_each_body_cell(flow_, scales_, record, [&](const Body& /*body*/, const auto& /*column*/, double value) {
    append_cell(row, value);
  });
  return row + held_totals_.substr(forces_at);
}

void RunTables::observe(const StepRecord& record) {
  if (!waiting_row_.empty()) {
    add_row(0, waiting_row_);
    waiting_row_.clear();
  }
  if (record.step == next_force_row_) {
    if (!held_totals_.empty()) waiting_row_ = history_row(record);
    next_force_row_ = schedule_.forces.next_after(record.step);
  }
  for (const std::size_t probe : observed_probes_)
    if (schedule_.probes[probe].is_due(record.step)) add_probe_rows(probe, record.step, record.probes[probe]);
}

void RunTables::add_row(std::size_t table, std::string_view row) {
  if (!tables_.empty()) tables_[table].add_row(row);
}

void RunTables::add_history_row(const Simulation& simulation, const HistoryCells& cells,
                                const StepRecord* departure) {
  held_totals_.clear();
  for (const NamedValue& cell : cells.before_forces) append_cell(held_totals_, cell.value);
  if (!flow_.bodies.empty()) held_totals_ += ',' + std::to_string(simulation.step());
  for (std::size_t cell = 0; cell < columns_after_forces_; ++cell)
    append_cell(held_totals_, cells.after_forces.at(cell).value);
  waiting_row_.clear();
  add_row(0, history_row(departure != nullptr ? *departure : last_record_of(simulation)));
}

void RunTables::add_probe_rows(std::size_t probe, std::int64_t step, const std::vector<FlowSample>& samples,
                               const ProbeScalars& scalars) {
  const std::string start = row_start(step);
  std::string row;
  for (std::size_t point = 0; point < samples.size(); ++point) {
    row = start + ',' + std::to_string(point);
    append_vector(row, flow_.probes[probe].points[point], flow_.domain.dimensions);
    append_vector(row, samples[point].velocity, flow_.domain.dimensions);
    append_cell(row, samples[point].pressure);
    for (const std::vector<double>& values : scalars) append_cell(row, values[point]);
    add_row(probe + 1, row);
  }
}

void RunTables::read_probes(Simulation& simulation, const std::function<bool(std::size_t probe)>& is_wanted) {
  std::vector<std::vector<FlowSample>> samples;
  std::vector<ProbeScalars> scalars;
  for (std::size_t probe = 0; probe < flow_.probes.size(); ++probe) {
    if (!is_wanted(probe)) continue;
    if (samples.empty()) {
      samples = simulation.probes();
      scalars = simulation.scalar_probes();
      scalars.resize(samples.size());
    }
    add_probe_rows(probe, simulation.step(), samples[probe], scalars[probe]);
  }
}

void RunTables::add_due_probe_rows(Simulation& simulation) {
  const std::int64_t step = simulation.step();
  read_probes(simulation, [&](std::size_t probe) {
    return schedule_.probes[probe].is_due(step) && (!is_observed(probe) || step == 0);
  });
}

void RunTables::add_last_rows(Simulation& simulation, const HistoryCells& cells,
                              const StepRecord* departure) {
  if (departure != nullptr) return add_history_row(simulation, cells, departure);
  const std::int64_t step = simulation.step();
  if (!schedule_.history.is_due(step)) add_history_row(simulation, cells);
  read_probes(simulation, [&](std::size_t probe) { return !schedule_.probes[probe].is_due(step); });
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
  ledger.held_totals = held_totals_;
  ledger.waiting_row = waiting_row_;
  for (std::size_t table = 0; table < tables_.size(); ++table) {
    tables_[table].flush();
    ledger.table_bytes[names_[table]] = tables_[table].file_bytes();
  }
}

void RunTables::finish() {
  flush();
  for (std::size_t table = 0; table < tables_.size(); ++table) {
    const std::string& name = names_[table];
    if (size_and_time_of(folder_->root() / name).size == tables_[table].file_bytes() && folder_->is_own(name))
      folder_->adopt(name);
  }
}

}  // namespace ostro
