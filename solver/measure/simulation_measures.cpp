// Reading the flow, in SI units.
#include <fmt/format.h>

#include <unordered_map>

#include "setup/viscosity.hpp"
#include "solver/level/engine.hpp"

namespace ostro {
namespace {

template <class Sums>
Sums add_up(Ranks& ranks, const Sums& own) {
  Sums total;
  for (const Sums& sums : ranks.each(own)) total.add(sums);
  return total;
}

}  // namespace

FieldView Simulation::Engine::view(std::size_t block) const {
  FieldView field = blocks[block].view(current);
  const StepForce force = fluid->force(time_at(double(step)));
  for (int axis = 0; axis < 3; ++axis) {
    field.force[axis] = machine.real_bytes == sizeof(float) ? force.as_float[axis] : force.as_double[axis];
    field.force_in_zone[axis] = force.in_zone[axis];
  }
  field.zone = fluid->medium(int(block)).zone;
  return field;
}

ChangeSums Simulation::Engine::compare_monitored(bool remember) {
  ChangeSums total;
  for (std::size_t block = 0; block < blocks.size(); ++block) {
    total.add(machine.fields->compare(view(block), monitored.picks(block),
                                      remember ? monitored_velocities.data() : nullptr));
  }
  return add_up(ranks(), total);
}

std::vector<Moments<double>> Simulation::Engine::pick(const CellSelection& selection,
                                                      const DeviceArray<Moments<double>>& moments) const {
  for (std::size_t block = 0; block < blocks.size() && selection.size() > 0; ++block) {
    machine.fields->pick(view(block), selection.picks(block), moments.data());
  }
  return moments.to_host();
}

// A sheet of cells that takes in the mass s a step pushes it out against the viscosity, with a density that
// is 3 (tau - 1/2) s above the flow's. A fit to the wall would magnify that.
void Simulation::Engine::relieve_wall_cells(std::span<const Int3> cells,
                                            std::span<Moments<double>> moments) const {
  if (cells.empty()) return;
  std::unordered_multimap<std::int64_t, std::size_t> places;
  for (std::size_t k = 0; k < cells.size(); ++k) places.emplace(flow.domain.number_of(cells[k]), k);
  for (const Block& block : blocks) {
    block.for_each_debt(current, [&](Int3 cell, double debt) {
      for (auto [place, end] = places.equal_range(flow.domain.number_of(cell)); place != end; ++place)
        moments[place->second].density -= 3 * (fluid->tau_at(cell) - 0.5) * debt_rate * debt;
    });
  }
}

std::vector<FlowSample> Simulation::Engine::to_flow(std::span<const Int3> cells,
                                                    std::span<const Moments<double>> moments,
                                                    std::int64_t at_step) const {
  const Units& units = scaling.units;
  std::vector<FlowSample> samples(cells.size());
  for (std::size_t k = 0; k < cells.size(); ++k) {
    const auto& [density, ahead] = moments[k];
    const Vec3 velocity =
        Vec3{ahead[0], ahead[1], ahead[2]} - 0.5 * fluid->force_at(cells[k], time_at(double(at_step)));
    samples[k] = {units.velocity() * velocity, units.pressure_of(density, flow.domain.center_of(cells[k]))};
  }
  return samples;
}

void Simulation::Engine::read_probes(const Gauges& gauges, std::span<const FlowSample> cells,
                                     bool every_step_only,
                                     std::vector<std::vector<FlowSample>>& samples) const {
  samples.resize(flow.probes.size());
  std::size_t gauge = 0;
  for (std::size_t probe = 0; probe < samples.size(); ++probe) {
    if (every_step_only && !flow.probes[probe].every_step) continue;
    samples[probe].resize(flow.probes[probe].points.size());
    for (FlowSample& sample : samples[probe]) sample = gauges.read(gauge++, cells);
  }
}

// With one viscosity it follows from the enstrophy, which the same pass over the field gives.
double Simulation::viscous_dissipation(double enstrophy) {
  if (!flow().viscosity_field) return 2 * flow().viscosity * enstrophy;
  const Domain& domain = flow().domain;
  const CellBox& own = shares()[engine_->ranks().rank()];
  const std::vector<float> strain_rates = field<float>("strain_rate", {own}).values;
  double sum = 0;
  auto rate = strain_rates.begin();
  for_each_cell(own, [&](Int3 cell) {
    if (const double strain_rate = *rate++; strain_rate != 0)
      sum += viscosity_at(flow(), domain.center_of(cell)) * strain_rate * strain_rate;
  });
  return sum_over_ranks(engine_->ranks(), {&sum, 1}).front() / double(volume(domain.cells));
}

FlowTotals Simulation::totals() {
  const FieldSums sums = engine_->sums();
  const Units& units = scaling().units;
  const auto cells = double(volume(flow().domain.cells)), fluid_cells = double(execution().updated_cells);
  const double speed = units.velocity(), initial = engine_->initial_density_sum;
  double debt = 0;
  for (const Block& block : engine_->blocks)
    block.for_each_debt(engine_->current, [&](Int3, double own) { debt += own; });
  debt = sum_over_ranks(engine_->ranks(), {&debt, 1}).front();
  const double enstrophy = sums.enstrophy / (cells * units.time_step * units.time_step);
  return {.mean_velocity = speed / cells * sums.velocity,
          .kinetic_energy = speed * speed * sums.energy / cells,
          .enstrophy = enstrophy,
          .max_speed = speed * std::sqrt(sums.most_speed_squared),
          .fastest_cell = sums.fastest_cell,
          .mass_drift = (sums.density + debt - initial) / (fluid_cells + initial),
          .density_variation = sums.most_density - sums.least_density,
          .porosity = fluid_cells / cells,
          .viscous_dissipation = viscous_dissipation(enstrophy)};
}

bool Simulation::is_bounded() { return engine_->compare_monitored(false).unbounded_cells == 0; }

VelocityChange Simulation::velocity_change() {
  const ChangeSums sums = engine_->compare_monitored(true);
  const double unit = scaling().units.velocity() / std::sqrt(double(engine_->monitored.size()));
  return {unit * std::sqrt(sums.change_squared), unit * std::sqrt(sums.speed_squared)};
}

std::vector<BodyLoad> Simulation::loads() const {
  std::vector<BodyLoad> loads(flow().bodies.size());
  for (int body = 0; body < int(loads.size()); ++body)
    loads[body] = engine_->boundaries->load_on(body, engine_->last_tallies);
  return loads;
}

std::vector<PortFlow> Simulation::ports() {
  const Engine& engine = *engine_;
  const Instrument& instrument = engine.ports;
  const std::vector<std::string>& names = engine.boundaries->port_names();
  const Units& units = scaling().units;
  // The hydrostatic pressure may far outweigh the rest, so it is added at each port's exact centre.
  const std::vector<Moments<double>> cells = engine.pick(instrument.selection, instrument.moments);
  std::vector<double> pressures;
  pressures.reserve(names.size());
  for (std::size_t port = 0; port < names.size(); ++port)
    pressures.push_back(instrument.gauges.density(port, cells));
  pressures = sum_over_ranks(engine.ranks(), pressures);

  std::vector<PortFlow> ports;
  ports.reserve(names.size());
  for (int port = 0; port < int(names.size()); ++port)
    ports.push_back({names[port], engine.boundaries->flow_rate_through(port, engine.last_tallies),
                     units.pressure_of(pressures[port], engine.port_centers[port])});
  return ports;
}

std::vector<std::vector<FlowSample>> Simulation::probes() {
  const Engine& engine = *engine_;
  std::vector<Moments<double>> moments = engine.pick(engine.probes.selection, engine.probes.moments);
  std::vector<Moments<double>> relieved = moments;
  engine.relieve_wall_cells(engine.probes.gauges.cells(), relieved);
  engine.ranks().merge(std::span(moments));
  engine.ranks().merge(std::span(relieved));
  std::vector<std::vector<FlowSample>> samples, recorded;
  engine.read_probes(engine.probes.gauges, engine.to_flow(engine.probes.gauges.cells(), relieved, step()),
                     false, samples);
  // The steps of a pass know no debts, so a probe that is read at each of them stays as they see it.
  engine.read_probes(engine.probes.gauges, engine.to_flow(engine.probes.gauges.cells(), moments, step()),
                     false, recorded);
  for (std::size_t probe = 0; probe < samples.size(); ++probe) {
    if (flow().probes[probe].every_step) samples[probe] = std::move(recorded[probe]);
  }
  return samples;
}

std::vector<FlowSample> Simulation::sample(std::span<const Int3> cells) {
  std::vector<Moments<double>> moments = engine_->pick_any(cells, true);
  engine_->ranks().merge(std::span(moments));
  return engine_->to_flow(cells, moments, step());
}

std::vector<Moments<double>> Simulation::Engine::pick_any(std::span<const Int3> cells,
                                                          bool same_on_all) const {
  const CellSelection selection(*machine.device, blocks, cells);
  const std::int64_t found = same_on_all ? ranks().total(selection.own_cells()) : selection.own_cells();
  if (found != std::int64_t(cells.size()))
    throw Error(ExitCode::bad_input, "a cell to be sampled is solid or outside the domain");
  return pick(selection, {*machine.device, cells.size()});
}

std::vector<FlowSample> Simulation::sample_held(std::span<const Int3> cells) {
  Ranks& ranks = engine_->ranks();
  std::vector<std::vector<Int3>> asked(ranks.count());
  std::vector<int> owners;
  int owner = ranks.rank();
  for (const Int3 cell : cells) {  // A cell outside the domain stays with the last owner, who refuses it.
    for (int other = 0; other < ranks.count() && !shares()[owner].contains(cell); ++other) {
      if (shares()[other].contains(cell)) owner = other;
    }
    owners.push_back(owner);
    asked[owner].push_back(cell);
  }

  std::vector<std::vector<Moments<double>>> answers;
  for (const std::vector<Int3>& own : ranks.trade(asked))
    engine_->relieve_wall_cells(own, answers.emplace_back(engine_->pick_any(own, false)));
  answers = ranks.trade(answers);
  std::vector<std::size_t> taken(ranks.count());
  std::vector<Moments<double>> moments;
  moments.reserve(cells.size());
  for (const int from : owners) moments.push_back(answers[from][taken[from]++]);
  return engine_->to_flow(cells, moments, step());
}

std::string Simulation::state_hash() {
  HashSums total;
  for (std::size_t block = 0; block < engine_->blocks.size(); ++block) {
    total.add(engine_->machine.fields->hash(engine_->view(block), flow().domain.cells));
  }
  total = add_up(engine_->ranks(), total);
  return fmt::format("{:016x}{:016x}", total.high, total.low);
}

}  // namespace ostro
