// The columns of history.csv, and their values at one step.
#pragma once

#include <string>
#include <vector>

#include "io/job.hpp"
#include "run/results/coefficients.hpp"
#include "run/results/permeability.hpp"

namespace ostro {

/// What a pause of the solver measures.
struct FlowRecord {
  FlowTotals totals;
  std::vector<PortFlow> ports;  ///< As port_names() orders them.
  double dissipation = 0, viscous_dissipation = 0, velocity_change = 0;
  std::optional<Permeability> permeability;
};

struct HistoryCell {
  std::string column;
  double value = 0;
};

/// The columns between `step` and `totals_step`.
std::vector<HistoryCell> total_cells(const Job& job, const FlowRecord& record);
/// These two end a row, so that the columns of a table without them keep their numbers.
std::vector<HistoryCell> dissipation_cells(const FlowRecord& record);

/// Calls visit(column, value) for a body's columns, which are named without "bodies.<name>.".
template <class Visit>
void for_each_load_cell(int dimensions, const BodyLoad& load, const ForceScale& scale, Visit visit) {
  constexpr std::array forces{"force_x", "force_y", "force_z"}, torques{"torque_x", "torque_y", "torque_z"};
  for (int axis = 0; axis < dimensions; ++axis) visit(forces[axis], load.force[axis]);
  for (int axis = dimensions == 2 ? 2 : 0; axis < 3; ++axis)
    visit(dimensions == 2 ? "torque" : torques[axis], load.torque[axis]);
  visit("cd", scale.cd(load.force));
  visit("cl", scale.cl(load.force));
}

using HistoryRow = std::map<std::string, double>;

/// Every measured column.
HistoryRow history_values(const Job& job, const FlowRecord& record, const std::vector<BodyLoad>& loads,
                          const std::vector<ForceScale>& scales);
/// The same columns, all zero.
HistoryRow blank_history_values(const Job& job);

/// The row of a history.csv at `step`, linear between its neighbours. Empty if the file does not reach there.
HistoryRow read_history_values(const std::filesystem::path& file, std::int64_t step);

}  // namespace ostro
