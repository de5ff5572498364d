// The columns of history.csv, and their values at one step.
#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "run/results/summary.hpp"
#include "run/run_plan.hpp"

namespace ostro {

/// What the monitors give for a row. The rows of forces in between repeat these cells.
struct HistoryCells {
  std::vector<NamedValue> before_forces;
  /// New columns go here. The others then keep their places, and a table that began without them can go on.
  std::vector<NamedValue> after_forces;
};

/// Calls visit(column, value) for a body's columns, which are named without "bodies.<name>.".
template <class Visit>
void for_each_load_cell(const Case& flow, const BodyLoad& load, const ForceScale& scale, Visit visit) {
  const int dimensions = flow.domain.dimensions;
  constexpr std::array forces{"force_x", "force_y", "force_z"}, torques{"torque_x", "torque_y", "torque_z"};
  for (int axis = 0; axis < dimensions; ++axis) visit(forces[axis], load.force[axis]);
  for (int axis = dimensions == 2 ? 2 : 0; axis < 3; ++axis)
    visit(dimensions == 2 ? "torque" : torques[axis], load.torque[axis]);
  visit("cd", scale.cd(load.force));
  visit("cl", scale.cl(load.force));
  if (flow.is_tunnel) visit("cm", scale.cm(load.torque));
}

/// The same for the columns that follow those, if the body moves.
template <class Visit>
void for_each_motion_cell(int dimensions, const BodyLoad& load, const BodyState& state, Visit visit) {
  const auto visit_vector = [&](const std::string& name, Vec3 vector) {
    for (int axis = 0; axis < dimensions; ++axis) visit(name + "_" + "xyz"[axis], vector[axis]);
  };
  const auto visit_axial = [&](const std::string& name, Vec3 vector) {
    dimensions == 2 ? visit(name, vector.z) : visit_vector(name, vector);
  };
  visit_vector("position", state.position);
  visit_vector("velocity", state.velocity);
  visit_axial("angle", state.angle);
  visit_axial("spin", state.spin);
  visit("power", load.power);
}

/// Calls visit(body, column, value) for all the bodies' columns in order.
template <class Visit>
void for_each_body_cell(const Case& flow, const std::vector<ForceScale>& scales, const StepRecord& record,
                        Visit visit) {
  for (std::size_t number = 0; number < flow.bodies.size(); ++number) {
    const Body& body = flow.bodies[number];
    const auto visit_own = [&](const auto& column, double value) { visit(body, column, value); };
    for_each_load_cell(flow, record.loads[number], scales[number], visit_own);
    if (body.moves())
      for_each_motion_cell(flow.domain.dimensions, record.loads[number], record.states[number], visit_own);
  }
}

/// The loads and states of the last step, without the probes.
StepRecord last_record_of(const Simulation& simulation);
/// The same with zeros, which serves to name the columns.
StepRecord blank_record_of(const Case& flow);

using HistoryRow = std::map<std::string, double>;

/// The cells and the bodies' columns together.
HistoryRow history_values(const RunPlan& plan, const HistoryCells& cells, const StepRecord& record);

/// The row of a history.csv at `step`, linear between its neighbours. Empty if the file does not reach there.
HistoryRow read_history_values(const std::filesystem::path& file, std::int64_t step);

}  // namespace ostro
