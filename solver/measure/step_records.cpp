#include "solver/measure/step_records.hpp"

#include <algorithm>

#include "setup/boundary_view.hpp"
#include "solver/measure/covered_probes.hpp"

namespace ostro {
namespace {

/// Each level bears the load on the part of a body that lies in its active cells.
void add_loads(const Level& level, std::span<const Tally> tallies, std::vector<BodyLoad>& loads) {
  loads.resize(level.flow().bodies.size());
  for (int body = 0; body < int(loads.size()); ++body) {
    const BodyLoad own = level.boundaries().load_on(body, tallies);
    loads[body] = level.plan().parent < 0
                      ? own
                      : BodyLoad{loads[body].force + own.force, loads[body].torque + own.torque,
                                 loads[body].power + own.power};
  }
}

/// A step records the flow that it starts from, so the flow after the last step is read afresh. This gives
/// the probes' cells after each of the coarsest level's steps.
std::vector<Moments<double>> probed_cells(const Level& level, int steps) {
  const DeviceGauges& probes = level.step_probes();
  const std::ptrdiff_t count = std::ssize(probes.cells()), substeps = level.plan().substeps();
  if (count == 0) return {};
  const std::vector<Moments<double>> recorded =
      level.rows().download_probes(steps * int(substeps), level.fluid().buoyancy(0));
  std::vector<Moments<double>> after;
  for (int step = 1; step < steps; ++step)
    std::copy_n(recorded.begin() + step * substeps * count, count, std::back_inserter(after));
  std::ranges::copy(level.read_moments(probes), std::back_inserter(after));
  level.ranks().merge(std::span(after));
  return after;
}

// The hydrostatic pressure may far outweigh the rest, so it is added at each port's exact centre.
std::vector<PortFlow> port_flows_on(const Level& level) {
  const std::vector<std::string>& names = level.boundaries().port_names();
  const std::vector<Moments<double>> cells = level.read_moments(level.port_gauges());
  std::vector<double> densities(names.size());
  for (std::size_t port = 0; port < names.size(); ++port)
    densities[port] = level.port_gauges().density(port, cells);
  densities = sum_over_ranks(level.ranks(), densities);

  std::vector<PortFlow> ports(names.size());
  for (std::size_t port = 0; port < names.size(); ++port) {
    ports[port] = {names[port], level.boundaries().flow_rate_through(int(port), level.last_tallies()),
                   level.units().pressure_of(densities[port], level.port_center(port))};
  }
  return ports;
}

}  // namespace

void report_steps(Hierarchy& levels, const MovingBodies* bodies, int steps, const StepObserver& observer) {
  std::vector<std::vector<Tally>> tallies;
  for (Level& level : levels) tallies.push_back(level.collect_tallies(steps));
  if (!observer) return;
  std::vector<std::vector<Moments<double>>> probed;
  for (const Level& level : levels) probed.push_back(probed_cells(level, steps));

  StepRecord record;
  for (int row = 0; row < steps; ++row) {
    record.step = levels.coarsest().step() - steps + row + 1;
    for (int number = 0; number < levels.size(); ++number) {
      const Level& level = levels[number];
      const std::size_t tally_count = level.last_tallies().size(),
                        cell_count = level.step_probes().cells().size();
      add_loads(level, std::span(tallies[number]).subspan(row * tally_count, tally_count), record.loads);
      read_probes(level, level.step_probes(), true,
                  std::span(probed[number]).subspan(row * cell_count, cell_count),
                  record.step * level.plan().substeps(), record.probes);
    }
    if (bodies != nullptr) {
      bodies->add_to(record, row);
      cover_probes(levels, *bodies, record.states, record.probes);
    }
    observer(record);
  }
}

void report_frozen_steps(const Hierarchy& levels, int steps, const StepObserver& observer) {
  if (!observer) return;
  StepRecord record;
  record.loads = last_loads(levels);
  for (const Level& level : levels) {
    std::vector<Moments<double>> cells = level.read_moments(level.step_probes());
    level.ranks().merge(std::span(cells));
    read_probes(level, level.step_probes(), true, cells, level.step(), record.probes);
  }
  for (int row = 0; row < steps; ++row) {
    record.step = levels.coarsest().step() - steps + row + 1;
    observer(record);
  }
}

std::vector<BodyLoad> last_loads(const Hierarchy& levels) {
  std::vector<BodyLoad> loads;
  for (const Level& level : levels) add_loads(level, level.last_tallies(), loads);
  return loads;
}

// A level has only the ports that it touches, and they are matched by name.
std::vector<PortFlow> last_port_flows(const Hierarchy& levels) {
  if (levels.size() == 1) return port_flows_on(levels.coarsest());
  std::vector<PortFlow> ports;
  for (const BoundaryView& port : boundaries_with(levels.flow(), &BoundaryKind::is_port))
    ports.push_back({port.name, 0, levels.coarsest().units().pressure_level});
  std::vector<double> areas(ports.size());
  for (const Level& level : levels) {
    const std::vector<PortFlow> parts = port_flows_on(level);
    for (std::size_t part = 0; part < parts.size(); ++part) {
      const auto port = std::ranges::find(ports, parts[part].name, &PortFlow::name);
      port->flow_rate += parts[part].flow_rate;
      const double area = level.port_gauges().area(part) * level.units().area();
      if (area == 0) continue;
      double& total = areas[port - ports.begin()];
      total += area;
      port->pressure += area / total * (parts[part].pressure - port->pressure);
    }
  }
  return ports;
}

}  // namespace ostro
