// The force that holds a bulk velocity, which is the friction of the flow. It adds nothing to other cases.
#pragma once

#include "run/monitors/monitor.hpp"

namespace ostro {

class DriveMonitor : public Monitor {
 public:
  explicit DriveMonitor(const RunPlan& plan) : flow_(plan.job.flow) {}

  void measure(Simulation& simulation, FlowRecord& record) override {
    record.driving_acceleration = acceleration_ = simulation.driving_acceleration();
    record.driving_impulse = simulation.driving_impulse();
    speed_ = simulation.bulk_speed();
  }
  void add_cells(const FlowRecord& /*record*/, HistoryCells& cells) const override {
    for (const NamedValue& value : values()) cells.after_forces.push_back(value);
  }
  [[nodiscard]] std::vector<NamedValue> flow_values(const Summary& /*summary*/) const override {
    return values();
  }

 private:
  [[nodiscard]] std::vector<NamedValue> values() const {
    if (!flow_.bulk_velocity) return {};
    return {{"bulk_speed", speed_},
            {"driving_acceleration", acceleration_},
            {"pressure_gradient", flow_.density * acceleration_}};
  }

  const Case& flow_;
  double speed_ = 0, acceleration_ = 0;
};

}  // namespace ostro
