#include "run/monitors/history_row.hpp"

#include <algorithm>
#include <charconv>
#include <fstream>

namespace ostro {
namespace {

std::vector<std::string> split_csv_line(const std::string& line) {
  std::vector<std::string> cells(1);
  bool quoted = false;
  for (std::size_t at = 0; at < line.size(); ++at) {
    if (line[at] == '"' && !(quoted && line[at + 1] == '"')) {
      quoted = !quoted;
    } else if (line[at] == ',' && !quoted) {
      cells.emplace_back();
    } else {
      cells.back() += line[line[at] == '"' ? ++at : at];
    }
  }
  return cells;
}

}  // namespace

std::vector<HistoryCell> total_cells(const Job& job, const FlowRecord& record) {
  const FlowTotals& totals = record.totals;
  std::vector<HistoryCell> cells{{"mean_velocity_x", totals.mean_velocity.x},
                                 {"mean_velocity_y", totals.mean_velocity.y}};
  if (job.flow.domain.dimensions == 3) cells.push_back({"mean_velocity_z", totals.mean_velocity.z});
  cells.insert(cells.end(), {{"kinetic_energy", totals.kinetic_energy},
                             {"enstrophy", totals.enstrophy},
                             {"max_speed", totals.max_speed},
                             {"mass_drift", totals.mass_drift},
                             {"density_variation", totals.density_variation}});
  if (job.run.steady) cells.push_back({"velocity_change", record.velocity_change});
  const std::vector<std::string> names = port_names(job.flow);
  for (std::size_t number = 0; number < names.size(); ++number) {
    const PortFlow port = number < record.ports.size() ? record.ports[number] : PortFlow();
    cells.push_back({"boundaries." + names[number] + ".flow_rate", port.flow_rate});
    cells.push_back({"boundaries." + names[number] + ".pressure", port.pressure});
  }
  return cells;
}

std::vector<HistoryCell> dissipation_cells(const FlowRecord& record) {
  return {{"dissipation", record.dissipation}, {"viscous_dissipation", record.viscous_dissipation}};
}

HistoryRow history_values(const Job& job, const FlowRecord& record, const std::vector<BodyLoad>& loads,
                          const std::vector<ForceScale>& scales) {
  HistoryRow row;
  for (const HistoryCell& cell : total_cells(job, record)) row[cell.column] = cell.value;
  for (const HistoryCell& cell : dissipation_cells(record)) row[cell.column] = cell.value;
  for (std::size_t body = 0; body < loads.size(); ++body)
    for_each_load_cell(job.flow.domain.dimensions, loads[body], scales[body], [&](auto column, double value) {
      row["bodies." + job.flow.bodies[body].name + "." + column] = value;
    });
  return row;
}

HistoryRow blank_history_values(const Job& job) {
  const std::size_t bodies = job.flow.bodies.size();
  return history_values(job, {}, std::vector<BodyLoad>(bodies), std::vector<ForceScale>(bodies));
}

HistoryRow read_history_values(const std::filesystem::path& file, std::int64_t step) {
  std::ifstream stream(file);
  std::string line;
  std::getline(stream, line);
  const std::vector<std::string> columns = split_csv_line(line);
  const auto totals_step = std::size_t(std::ranges::find(columns, "totals_step") - columns.begin());
  struct Point {
    double step = -1, value = 0;
  };
  std::vector<Point> before(columns.size());
  HistoryRow row;
  while (row.size() < columns.size() && std::getline(stream, line)) {
    std::vector<double> values;
    for (const std::string& cell : split_csv_line(line))
      std::from_chars(cell.data(), cell.data() + cell.size(), values.emplace_back());
    if (values.size() != columns.size() || values.size() < 2) break;
    for (std::size_t column = 0; column < columns.size(); ++column) {
      // Totals stand at the step at which they were measured.
      const bool is_held = column > 1 && column < totals_step && totals_step < columns.size();
      const Point here{values[is_held ? totals_step : 1], values[column]}, last = before[column];
      if (here.step < double(step)) {
        before[column] = here;
      } else if (here.step == double(step)) {
        row.emplace(columns[column], here.value);
      } else if (last.step >= 0) {
        const double share = (double(step) - last.step) / (here.step - last.step);
        row.emplace(columns[column], last.value + share * (here.value - last.value));
      }
    }
  }
  return row;
}

}  // namespace ostro
