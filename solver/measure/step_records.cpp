#include "solver/measure/step_records.hpp"

#include <algorithm>

#include "solver/measure/point_meter.hpp"

namespace ostro {
namespace {

void read_loads(const Level& level, std::span<const Tally> tallies, std::vector<BodyLoad>& loads) {
  loads.resize(level.flow().bodies.size());
  for (int body = 0; body < int(loads.size()); ++body)
    loads[body] = level.boundaries().load_on(body, tallies);
}

}  // namespace

void report_steps(Level& level, int steps, const StepObserver& observer) {
  const std::vector<Tally> tallies = level.collect_tallies(steps);
  if (!observer) return;

  // A step records the flow that it starts from, so the flow after the last step is read afresh.
  const DeviceGauges& probes = level.step_probes();
  std::vector<Moments<double>> recorded = level.rows().download_probes(steps);
  std::ranges::copy(level.read_moments(probes), std::back_inserter(recorded));
  level.ranks().merge(std::span(recorded));

  const std::size_t tally_count = level.last_tallies().size(), cell_count = probes.cells().size();
  StepRecord record;
  for (int row = 0; row < steps; ++row) {
    record.step = level.step() - steps + row + 1;
    read_loads(level, std::span(tallies).subspan(row * tally_count, tally_count), record.loads);
    const auto after_step = std::span(recorded).subspan((row + 1) * cell_count, cell_count);
    read_probes(level, probes, true, after_step, record.step, record.probes);
    observer(record);
  }
}

std::vector<BodyLoad> last_loads(const Level& level) {
  std::vector<BodyLoad> loads;
  read_loads(level, level.last_tallies(), loads);
  return loads;
}

// The hydrostatic pressure may far outweigh the rest, so it is added at each port's exact centre.
std::vector<PortFlow> last_port_flows(const Level& level) {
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

}  // namespace ostro
