// The calls of the public Simulation that read the flow.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "core/spelling.hpp"
#include "io/support/level_grids.hpp"
#include "library/state.hpp"
#include "run/results/present_state.hpp"
#include "solver/measure/field_kinds.hpp"

namespace ostro::api {
namespace {

template <class Triple>
auto as_array(const Triple& triple) {
  return std::array{triple.x, triple.y, triple.z};
}

Vec3 as_vector(const Vector& array) { return {array[0], array[1], array[2]}; }

/// `cells` are those of the whole domain with so many halvings.
Grid grid_of(const ostro::Simulation& solver, int halvings, const CellBox& cells) {
  const Domain domain = halved(solver.flow().domain, halvings);
  return {domain.dimensions, as_array(cells.extents()),
          as_array(domain.origin + domain.spacing * to_real(cells.begin)), domain.spacing,
          std::ldexp(solver.scaling().units.time_step, -halvings)};
}

/// The inverse of grid_of.
std::pair<int, CellBox> cells_of(const ostro::Simulation& solver, const Grid& part) {
  for (int halvings = 0; halvings <= solver.plan(solver.level_count() - 1).halvings; ++halvings) {
    const Domain domain = halved(solver.flow().domain, halvings);
    bool fits = std::abs(part.spacing / domain.spacing - 1) < 1e-9;
    CellBox cells{{}, domain.cells};
    for (int axis = 0; fits && axis < domain.dimensions; ++axis) {
      const double place = (part.origin.at(axis) - domain.origin[axis]) / domain.spacing,
                   first = std::round(place);
      const int count = part.cells.at(axis);
      fits = std::abs(place - first) < 1e-3 && first >= 0 && count > 0 && first + count <= domain.cells[axis];
      if (!fits) break;
      cells.begin[axis] = int(first);
      cells.end[axis] = int(first) + count;
    }
    if (fits) return {halvings, cells};
  }
  throw Error(
      ExitCode::bad_input,
      "that grid is no part of the domain at the spacing of a level; take one from levels or subgrid");
}

}  // namespace

std::int64_t Simulation::steps() const { return state_->runner.simulation().step(); }
double Simulation::time() const { return state_->runner.simulation().time(); }
const std::string& Simulation::backend() const { return state_->runner.simulation().execution().backend; }
const std::string& Simulation::precision() const {
  return state_->runner.simulation().flow().numerics.precision;
}
const std::vector<std::string>& Simulation::warnings() const { return state_->runner.warnings(); }

Grid Simulation::grid() const {
  const auto& solver = state_->runner.simulation();
  const Domain& domain = solver.flow().domain;
  return {domain.dimensions, as_array(domain.cells), as_array(domain.origin), domain.spacing,
          solver.scaling().units.time_step};
}

std::vector<Level> Simulation::levels() const {
  const auto& solver = state_->runner.simulation();
  std::vector<Level> levels;
  for (const LevelSummary& level : level_summaries(solver)) {
    const int halvings = int(levels.size());
    CellBox box{halved(solver.flow().domain, halvings).cells, {}};
    for (int number = 0; number < solver.level_count(); ++number) {
      const LevelPlan& plan = solver.plan(number);
      for (int axis = 0; plan.halvings == halvings && axis < 3; ++axis) {
        box.begin[axis] = std::min(box.begin[axis], plan.first[axis]);
        box.end[axis] = std::max(box.end[axis], plan.first[axis] + plan.domain.cells[axis]);
      }
    }
    levels.push_back({grid_of(solver, halvings, box), level.cells});
  }
  return levels;
}

Grid Simulation::subgrid(const Vector& min, const Vector& max, int level) const {
  const auto& solver = state_->runner.simulation();
  const Domain& domain = solver.flow().domain;
  if (const int finest = solver.plan(solver.level_count() - 1).halvings; level < 0 || level > finest)
    throw Error(ExitCode::bad_input, fmt::format("there is no level {}; the finest is {}", level, finest));
  for (int axis = 0; axis < domain.dimensions; ++axis) {
    const double low = domain.origin[axis], high = low + domain.cells[axis] * domain.spacing;
    if (!(min.at(axis) <= max.at(axis) && min.at(axis) <= high && max.at(axis) >= low))
      throw Error(
          ExitCode::bad_input,
          fmt::format(
              "the box from {} to {} along {} holds nothing of the domain, which reaches from {:g} to {:g}",
              min.at(axis), max.at(axis), "xyz"[axis], low, high));
  }
  return grid_of(solver, level, cells_of_cutout(halved(domain, level), {as_vector(min), as_vector(max)}));
}

std::vector<Load> Simulation::forces() const {
  std::vector<Load> loads;
  for (BodySummary& body : state_->runner.bodies())
    loads.push_back(
        {std::move(body.name), as_array(body.load.force), as_array(body.load.torque), body.cd, body.cl});
  return loads;
}

std::vector<BodyMotion> Simulation::motions() const {
  const std::vector<BodyState> states = state_->runner.simulation().body_states();
  std::vector<BodyMotion> motions;
  for (BodySummary& body : state_->runner.bodies()) {
    const BodyState& state = states.at(motions.size());
    motions.push_back({std::move(body.name), as_array(state.position), as_array(state.velocity),
                       as_array(state.angle), as_array(state.spin), body.load.power});
  }
  return motions;
}

std::vector<ProbeReading> Simulation::probes() {
  auto& solver = state_->runner.simulation();
  const std::vector<std::vector<FlowSample>> samples = solver.probes();
  std::vector<ProbeScalars> scalars = solver.scalar_probes();
  std::vector<ProbeReading> readings(samples.size());
  for (std::size_t number = 0; number < samples.size(); ++number) {
    const Probe& probe = solver.flow().probes[number];
    ProbeReading& reading = readings[number];
    reading.name = probe.name;
    for (const Vec3& point : probe.points) reading.points.push_back(as_array(point));
    for (const FlowSample& sample : samples[number]) {
      reading.velocity.push_back(as_array(sample.velocity));
      reading.pressure.push_back(sample.pressure);
    }
    std::size_t scalar = 0;
    if (solver.flow().heat) reading.temperature = std::move(scalars[number][scalar++]);
    for (const Species& species : solver.flow().species)
      reading.species[species.name] = std::move(scalars[number][scalar++]);
  }
  return readings;
}

std::string Simulation::summary() {
  state_->changes.tell_runner();
  return summary_json(state_->runner.summary());
}

double Simulation::quantity(const std::string& path) {
  state_->changes.tell_runner();
  const std::map<std::string, double> numbers = summary_numbers(state_->runner.summary());
  if (const auto found = numbers.find(path); found != numbers.end()) return found->second;
  std::vector<std::string> paths;
  paths.reserve(numbers.size());
  for (const auto& entry : numbers) paths.push_back(entry.first);
  throw Error(ExitCode::bad_input,
              "the summary has no number " + in_quotes(path) + suggest(path, paths, "it has"));
}

template <class Real>
Field<Real> Simulation::field(const std::string& name) {
  auto& solver = state_->runner.simulation();
  const Domain& domain = solver.flow().domain;
  const auto owner = std::make_shared<NamedField<Real>>(solver.field<Real>(name, Region{{{}, domain.cells}}));
  return {{owner, owner->values.data()}, as_array(domain.cells), owner->components, false};
}

template <class Real>
Field<Real> Simulation::field(const std::string& name, const Grid& part) {
  auto& solver = state_->runner.simulation();
  const auto [halvings, cells] = cells_of(solver, part);
  if (constexpr std::int64_t most_cells = 1 << 28; halvings > 0 && volume(cells.extents()) > most_cells)
    throw Error(
        ExitCode::bad_input,
        fmt::format(
            "that grid has {:.3g} cells, and at most {:.3g} are read at a finer spacing; take a smaller "
            "subgrid, or a coarser level",
            double(volume(cells.extents())), double(most_cells)));
  const auto owner =
      std::make_shared<NamedField<Real>>(solver.gather_field<Real>(name, {cells}, Filter::none, halvings));
  return {{owner, owner->values.data()}, as_array(cells.extents()), owner->components, false};
}

template <class Real>
Field<Real> Simulation::device_field(const std::string& name) {
  auto& solver = state_->runner.simulation();
  const Domain& domain = solver.flow().domain;
  const std::shared_ptr<Real> values = solver.device_field<Real>(name);
  const int components = field_kind_named(name, solver.flow()).components(domain.dimensions);
  const bool on_gpu = backend() == "cuda";
  return {values, as_array(domain.cells), components, on_gpu,
          on_gpu ? solver.flow().execution.gpu.value_or(0) : 0};
}

template Field<float> Simulation::field(const std::string&);
template Field<double> Simulation::field(const std::string&);
template Field<float> Simulation::field(const std::string&, const Grid&);
template Field<double> Simulation::field(const std::string&, const Grid&);
template Field<float> Simulation::device_field(const std::string&);
template Field<double> Simulation::device_field(const std::string&);

}  // namespace ostro::api
