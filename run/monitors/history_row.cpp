#include "run/monitors/history_row.hpp"

#include "io/support/csv_reader.hpp"

namespace ostro {

StepRecord last_record_of(const Simulation& simulation) {
  return {.step = simulation.step(), .loads = simulation.loads(), .states = simulation.body_states()};
}

StepRecord blank_record_of(const Case& flow) {
  return {.loads = std::vector<BodyLoad>(flow.bodies.size()),
          .states = std::vector<BodyState>(flow.bodies.size())};
}

HistoryRow history_values(const RunPlan& plan, const HistoryCells& cells, const StepRecord& record) {
  HistoryRow row;
  for (const auto* part : {&cells.before_forces, &cells.after_forces})
    for (const NamedValue& cell : *part) row[cell.name] = cell.value;
  for_each_body_cell(plan.job.flow, plan.force_scales, record,
                     [&](const Body& body, const auto& column, double value) {
                       row["bodies." + body.name + "." + column] = value;
                     });
  return row;
}

HistoryRow read_history_values(const std::filesystem::path& file, std::int64_t step) {
  CsvReader table(file);
  const std::vector<std::string>& columns = table.names();
  const std::size_t own_step = table.column("step"), totals_step = table.column("totals_step");
  const std::size_t after_forces = table.column("dissipation");
  struct Point {
    double step = -1, value = 0;
  };
  std::vector<Point> before(columns.size());
  HistoryRow row;
  while (row.size() < columns.size() && table.next()) {
    for (std::size_t column = 0; column < columns.size(); ++column) {
      // The monitors' cells belong to the step at which they were measured, and the forces to the row's own.
      const bool is_force = columns[column].starts_with("bodies.") && column < after_forces;
      const bool is_held = totals_step < columns.size() && column > own_step && !is_force;
      const Point here{table[is_held ? totals_step : own_step], table[column]}, last = before[column];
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
