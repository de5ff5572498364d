#include "run/monitors/record_monitors.hpp"

#include "run/monitors/soundness.hpp"

namespace ostro {

void TotalsMonitor::add_cells(const FlowRecord& record, HistoryCells& cells) const {
  const FlowTotals& totals = record.totals;
  std::vector<NamedValue>& row = cells.before_forces;
  for (int axis = 0; axis < plan_.job.flow.domain.dimensions; ++axis)
    row.push_back({std::string("mean_velocity_") + "xyz"[axis], totals.mean_velocity[axis]});
  row.insert(row.end(), {{"kinetic_energy", totals.kinetic_energy},
                         {"enstrophy", totals.enstrophy},
                         {"max_speed", totals.max_speed},
                         {"mass_drift", totals.mass_drift},
                         {"density_variation", totals.density_variation}});
}

void TotalsMonitor::report(Simulation& simulation, const FlowRecord& record, Summary& summary) const {
  summary.totals = record.totals;
  for (std::string& warning :
       accuracy_warnings(simulation.flow(), plan_.scaling, record.totals, record.ports))
    summary.warnings.push_back(std::move(warning));
}

void PortsMonitor::measure(Simulation& simulation, FlowRecord& record) {
  record.ports = measure_ports(simulation);
}

void PortsMonitor::add_cells(const FlowRecord& record, HistoryCells& cells) const {
  for (std::size_t number = 0; number < names_.size(); ++number) {
    const PortFlow port = number < record.ports.size() ? record.ports[number] : PortFlow();
    cells.before_forces.push_back({"boundaries." + names_[number] + ".flow_rate", port.flow_rate});
    cells.before_forces.push_back({"boundaries." + names_[number] + ".pressure", port.pressure});
  }
}

void PortsMonitor::report(Simulation& /*simulation*/, const FlowRecord& record, Summary& summary) const {
  summary.ports = record.ports;
}

void PermeabilityMonitor::prepare(Simulation& simulation) {
  // A turbulent duct does not follow Darcy's law.
  if (plan_.review.has_open_path && !settling_.rhythm() && !plan_.scaling.periodic.needs_eddies)
    permeameter_.emplace(simulation);
}

void PermeabilityMonitor::measure(Simulation& simulation, FlowRecord& record) {
  if (permeameter_) record.permeability = permeameter_->measure(simulation, record.totals, record.ports);
}

void PermeabilityMonitor::report(Simulation& simulation, const FlowRecord& record, Summary& summary) const {
  if (!record.permeability) return;
  // Fins and baffles in a fast stream are there for its heat or its species, and are no porous sample.
  if (has_scalars(simulation.flow()) && record.permeability->sample.reynolds > 0.2) return;
  summary.permeability = record.permeability->value;
  summary.sample = record.permeability->sample;
}

}  // namespace ostro
