// The calls of the public Simulation that read the flow.
#include <algorithm>

#include "core/spelling.hpp"
#include "library/state.hpp"
#include "solver/measure/field_kinds.hpp"

namespace ostro::api {
namespace {

template <class Triple>
auto as_array(const Triple& triple) {
  return std::array{triple.x, triple.y, triple.z};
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

std::vector<Load> Simulation::forces() const {
  std::vector<Load> loads;
  for (BodySummary& body : state_->runner.bodies())
    loads.push_back(
        {std::move(body.name), as_array(body.load.force), as_array(body.load.torque), body.cd, body.cl});
  return loads;
}

std::vector<ProbeReading> Simulation::probes() {
  auto& solver = state_->runner.simulation();
  const std::vector<std::vector<FlowSample>> samples = solver.probes();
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
Field<Real> Simulation::device_field(const std::string& name) {
  auto& solver = state_->runner.simulation();
  const Domain& domain = solver.flow().domain;
  const std::shared_ptr<Real> values = solver.device_field<Real>(name);  // It refuses an unknown name.
  const auto kinds = field_kinds();
  const int components = std::ranges::find(kinds, name, &FieldKind::name)->components(domain.dimensions);
  const bool on_gpu = backend() == "cuda";
  return {values, as_array(domain.cells), components, on_gpu,
          on_gpu ? solver.flow().execution.gpu.value_or(0) : 0};
}

template Field<float> Simulation::field(const std::string&);
template Field<double> Simulation::field(const std::string&);
template Field<float> Simulation::device_field(const std::string&);
template Field<double> Simulation::device_field(const std::string&);

}  // namespace ostro::api
