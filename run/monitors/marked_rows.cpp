#include "run/monitors/marked_rows.hpp"

#include "run/restart/ledger_entries.hpp"

namespace ostro {
namespace {

Cadence marked_steps(const RunPlan& plan) {
  std::vector<std::int64_t> steps;
  for (const Expectation& expected : plan.job.expectations)
    if (expected.at) steps.push_back(plan.step_at(*expected.at));
  return Cadence::at(std::move(steps));
}

}  // namespace

MarkedRows::MarkedRows(const RunPlan& plan, const Monitors& monitors)
    : Monitor(marked_steps(plan)), plan_(plan), monitors_(monitors) {}

void MarkedRows::sample(Simulation& simulation, const FlowRecord& /*record*/) {
  rows_[simulation.step()] = history_values(plan_, monitors_.history_cells(), last_record_of(simulation));
}

void MarkedRows::report(Simulation& /*simulation*/, const FlowRecord& /*record*/, Summary& summary) const {
  for (const Expectation& expected : plan_.job.expectations) {
    if (!expected.at) continue;
    if (const auto row = rows_.find(plan_.step_at(*expected.at)); row != rows_.end())
      summary.marked_rows[*expected.at] = row->second;
  }
}

void MarkedRows::save(RunLedger& ledger) const { save_entry(ledger, "marked_rows", rows_); }

// The run may go on with another reference, so cd and cl follow anew from the saved forces.
void MarkedRows::load(const RunLedger& ledger) {
  load_entry(ledger, "marked_rows", rows_);
  const Case& flow = plan_.job.flow;
  for (auto& [step, row] : rows_) {
    for (std::size_t body = 0; body < flow.bodies.size(); ++body) {
      const std::string prefix = "bodies." + flow.bodies[body].name + ".";
      Vec3 force;
      for (int axis = 0; axis < flow.domain.dimensions; ++axis)
        force[axis] = row[prefix + "force_" + "xyz"[axis]];
      row[prefix + "cd"] = plan_.force_scales[body].cd(force);
      row[prefix + "cl"] = plan_.force_scales[body].cl(force);
      if (!flow.is_tunnel) continue;
      const Vec3 torque =
          flow.domain.dimensions == 2
              ? Vec3{0, 0, row[prefix + "torque"]}
              : Vec3{row[prefix + "torque_x"], row[prefix + "torque_y"], row[prefix + "torque_z"]};
      row[prefix + "cm"] = plan_.force_scales[body].cm(torque);
    }
  }
}

}  // namespace ostro
