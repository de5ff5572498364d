// A Simulation puts the solver's parts together, and hands each call to the part whose job it is.
#include "solver/simulation.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "backend/host/cores.hpp"
#include "solver/advance.hpp"
#include "solver/changes.hpp"
#include "solver/measure/body_measures.hpp"
#include "solver/measure/covered_probes.hpp"
#include "solver/measure/point_meter.hpp"
#include "solver/measure/scalar_meter.hpp"
#include "solver/refine/hierarchy.hpp"
#include "solver/saved_state.hpp"
#include "solver/start/start.hpp"

namespace ostro {
namespace {

Machine open_machine_of_one_kind(const Case& flow) {
  Machine machine = open_machine(flow);
  Ranks& ranks = *flow.execution.ranks;
  const std::int64_t on_cpus = ranks.total(machine.device->backend() == "cpu" ? 1 : 0);
  if (on_cpus % ranks.count() != 0) {
    throw Error(ExitCode::machine_failure, fmt::format("{} of the {} ranks have no GPU that works; run with "
                                                       "--backend cuda to see why, or with --backend cpu",
                                                       on_cpus, ranks.count()));
  }
  return machine;
}

/// A Meter for each level.
template <class Meter>
std::deque<Meter> meters_for(const Hierarchy& levels) {
  return {levels.begin(), levels.end()};
}

/// Several levels may have the same to say.
std::vector<std::string> warnings_of(const Hierarchy& levels) {
  std::vector<std::string> warnings;
  for (const Level& level : levels) {
    for (std::string& warning : level.warnings()) {
      if (std::ranges::find(warnings, warning) == warnings.end()) warnings.push_back(std::move(warning));
    }
  }
  return warnings;
}

}  // namespace

/// Each part refers only to those above it.
struct Simulation::Parts {
  Case flow;
  Scaling scaling = derive_scaling(flow);
  Machine machine = open_machine_of_one_kind(flow);
  ExecutionInfo info{.backend = machine.device->backend(),
                     .device = machine.device->name(),
                     .note = machine.note,
                     .threads = machine.device->threads(),
                     .ranks = flow.execution.ranks->count()};
  Hierarchy levels;
  Level& level = levels.coarsest();
  std::unique_ptr<MovingBodies> motion =
      has_moving_bodies(flow) ? std::make_unique<MovingBodies>(levels) : nullptr;
  std::unique_ptr<Transport> transport =
      has_scalars(flow) ? std::make_unique<Transport>(levels, motion.get()) : nullptr;
  std::vector<std::string> warnings = warnings_of(levels);
  std::vector<BodyMeasures> bodies = measure_bodies(levels);
  Changes changes{flow, levels};
  Nudge nudge{levels};
  std::unique_ptr<FlowFreezer> freezer =
      FlowFreezer::suits(flow) ? std::make_unique<FlowFreezer>(levels, nudge.step()) : nullptr;

  std::deque<PointMeter> points = meters_for<PointMeter>(levels);
  std::deque<ChangeMeter> change = meters_for<ChangeMeter>(levels);
  FlowReaders readers = make_flow_readers(levels, motion.get());
  std::deque<TimeAverages> averages;
  std::unique_ptr<ScalarMeter> scalars =
      transport ? std::make_unique<ScalarMeter>(levels, readers, points, *transport) : nullptr;
  FieldMeter fields{readers, averages, scalars.get()};
  TotalsMeter totals{levels, readers, fields};
  std::unique_ptr<BulkDrive> drive =
      flow.bulk_velocity ? std::make_unique<BulkDrive>(levels, readers) : nullptr;

  Parts(Case given, const Progress& progress)
      : flow(std::move(given)), levels(flow, scaling, machine, info, progress) {
    for (int number = 0; number < levels.size(); ++number)
      averages.emplace_back(levels[number], readers[number]);
    changes.watch_scalars([this] {
      if (!transport) return;
      transport->reread_conditions();
      scalars->note_change();
    });
  }

  /// Whatever changes the flow or its drive goes through this.
  Changes& thawed() {
    if (freezer) freezer->thaw();
    return changes;
  }

  void measure_from_here() {
    if (freezer) freezer->thaw();
    totals.note_initial_mass();
    ostro::velocity_change(change);
  }

  /// Makes a change to the averages of all levels. If it fails part-way, none keeps any.
  template <class Change, class ScalarChange>
  void change_averages(const Change& change_level, const ScalarChange& change_scalars) {
    auto next = averages.begin();
    try {
      for (; next != averages.end(); ++next) change_level(*next);
      if (scalars) change_scalars(*scalars);
    } catch (...) {
      if (next != averages.begin() || next->samples() == 0) clear_averages();
      throw;
    }
  }

  void clear_averages() {
    std::ranges::for_each(averages, &TimeAverages::clear);
    if (scalars) scalars->averages().clear();
  }
};

Simulation::Simulation(Case flow, const Progress& progress) {
  const host::ThreadCount threads(flow.execution.threads);
  parts_ = std::make_unique<Parts>(std::move(flow), progress);
  start_from_case(parts_->levels, parts_->readers, parts_->motion.get(), parts_->warnings);
  parts_->measure_from_here();
  parts_->info.bytes = parts_->level.ranks().total(parts_->machine.device->allocated_bytes());
}
Simulation::Simulation(Simulation&& other) noexcept = default;
Simulation& Simulation::operator=(Simulation&& other) noexcept = default;
Simulation::~Simulation() = default;

void Simulation::start_from(const std::function<FlowSample(Vec3)>& flow_at) {
  if (parts_->drive) parts_->drive->restart();
  start_from_function(parts_->levels, flow_at);
  parts_->measure_from_here();
}

void Simulation::start_scalar_from(int scalar, const std::function<double(Vec3)>& value_at) {
  parts_->transport->start_from(scalar, value_at);
  parts_->scalars->note_change();
}

void Simulation::advance(std::int64_t steps, const StepObserver& observer) {
  if (steps > 0) parts_->changes.before_steps();
  advance_levels(parts_->levels,
                 {parts_->nudge, parts_->drive.get(), parts_->transport.get(), parts_->freezer.get(),
                  parts_->motion.get()},
                 steps, observer);
}

int Simulation::preferred_steps() const { return parts_->level.steps_per_pass(); }
std::optional<std::int64_t> Simulation::nudge_step() const { return parts_->nudge.step(); }
std::optional<std::int64_t> Simulation::frozen_since() const {
  return parts_->freezer ? parts_->freezer->frozen_since() : std::nullopt;
}
std::int64_t Simulation::spared_steps() const {
  return parts_->freezer ? parts_->freezer->spared_steps() : 0;
}
void Simulation::freeze_only_within(double tolerance) {
  if (parts_->freezer) parts_->freezer->tighten(tolerance);
}
std::int64_t Simulation::step() const { return parts_->level.step(); }
double Simulation::time() const { return parts_->level.time(); }
const Case& Simulation::flow() const { return parts_->flow; }
const Scaling& Simulation::scaling() const { return parts_->scaling; }
int Simulation::level_count() const { return parts_->levels.size(); }
const LevelPlan& Simulation::plan(int level) const { return parts_->levels[level].plan(); }
const Case& Simulation::flow_of(int level) const { return parts_->levels[level].flow(); }
const Scaling& Simulation::scaling_of(int level) const { return parts_->levels[level].scaling(); }
const Voxelization& Simulation::geometry(int level) const { return parts_->levels[level].geometry(); }
const CellMask& Simulation::vacant(int level) const { return parts_->levels[level].vacant(); }
std::int64_t Simulation::active_cells(int level) const { return parts_->levels[level].fluid_cells(); }
const std::vector<BodyMeasures>& Simulation::body_measures() const { return parts_->bodies; }
Transport* Simulation::transport() const { return parts_->transport.get(); }
const MovingBodies* Simulation::moving_bodies() const { return parts_->motion.get(); }
std::vector<BodyState> Simulation::body_states() const {
  if (parts_->motion) return parts_->motion->states();
  std::vector<BodyState> states(parts_->flow.bodies.size());
  std::ranges::transform(parts_->flow.bodies, states.begin(), state_in_place);
  return states;
}
std::optional<Departure> Simulation::departure() const {
  return parts_->motion ? parts_->motion->departure() : std::nullopt;
}
const ExecutionInfo& Simulation::execution() const { return parts_->info; }
const std::vector<std::string>& Simulation::warnings() const { return parts_->warnings; }
const std::vector<CellBox>& Simulation::shares(int level) const { return parts_->levels[level].shares(); }

FlowTotals Simulation::totals() { return parts_->totals.measure(); }
bool Simulation::is_bounded() { return std::ranges::all_of(parts_->change, &ChangeMeter::is_bounded); }
VelocityChange Simulation::velocity_change() { return ostro::velocity_change(parts_->change); }
std::vector<BodyLoad> Simulation::loads() const {
  std::vector<BodyLoad> loads = last_loads(parts_->levels);
  if (parts_->motion) parts_->motion->add_last_loads(loads);
  return loads;
}
std::vector<PortFlow> Simulation::ports() { return last_port_flows(parts_->levels); }
double Simulation::driving_acceleration() const { return parts_->drive ? parts_->drive->acceleration() : 0; }
double Simulation::driving_impulse() const { return parts_->drive ? parts_->drive->impulse() : 0; }
double Simulation::bulk_speed() { return parts_->drive ? parts_->drive->measure_speed() : 0; }
std::vector<std::vector<FlowSample>> Simulation::probes() {
  ProbeSamples samples;
  for (const PointMeter& level : parts_->points) level.add_probes(samples);
  if (parts_->motion) cover_probes(parts_->levels, *parts_->motion, parts_->motion->states(), samples);
  return samples;
}
std::vector<FlowSample> Simulation::sample(std::span<const Int3> cells, int level) {
  return parts_->points.at(level).sample(cells);
}
std::vector<FlowSample> Simulation::sample_held(std::span<const Int3> cells, int level) {
  return parts_->points.at(level).sample_for_each_rank(cells);
}

template <class Real>
FlowField<Real> Simulation::field(const Region& region) {
  return parts_->fields.read_flow<Real>(region);
}
template <class Real>
NamedField<Real> Simulation::field(const std::string& name, const Region& region, Filter filter) {
  return parts_->fields.read<Real>(name, region, filter);
}
template <class Real>
NamedField<Real> Simulation::level_field(int level, const std::string& name, const Region& region,
                                         Filter filter) {
  return parts_->fields.read_level<Real>(level, name, region, filter);
}
template <class Real>
NamedField<Real> Simulation::gather_field(const std::string& name, const Region& region, Filter filter,
                                          int halvings) {
  return parts_->fields.gather<Real>(name, region, filter, halvings);
}
template <class Real>
std::shared_ptr<Real> Simulation::device_field(const std::string& name) {
  return parts_->fields.read_on_device<Real>(name);
}
template FlowField<float> Simulation::field(const Region&);
template FlowField<double> Simulation::field(const Region&);
template NamedField<float> Simulation::field(const std::string&, const Region&, Filter);
template NamedField<double> Simulation::field(const std::string&, const Region&, Filter);
template NamedField<float> Simulation::level_field(int, const std::string&, const Region&, Filter);
template NamedField<double> Simulation::level_field(int, const std::string&, const Region&, Filter);
template NamedField<float> Simulation::gather_field(const std::string&, const Region&, Filter, int);
template NamedField<double> Simulation::gather_field(const std::string&, const Region&, Filter, int);
template std::shared_ptr<float> Simulation::device_field(const std::string&);
template std::shared_ptr<double> Simulation::device_field(const std::string&);

std::vector<ScalarFigures> Simulation::scalar_figures() {
  return parts_->scalars ? parts_->scalars->figures() : std::vector<ScalarFigures>();
}
std::vector<ProbeScalars> Simulation::scalar_probes() {
  if (!parts_->scalars) return {};
  std::vector<ProbeScalars> values = parts_->scalars->probes();
  if (parts_->motion) cover_probes(parts_->levels, *parts_->motion, values);
  return values;
}
std::vector<SurfaceReading> Simulation::scalar_surfaces(int scalar) {
  return parts_->scalars ? parts_->scalars->surfaces(scalar) : std::vector<SurfaceReading>();
}
std::vector<SurfaceReading> Simulation::conducting_rims() {
  return parts_->flow.heat ? parts_->scalars->conducting_rims() : std::vector<SurfaceReading>();
}

void Simulation::add_to_averages() {
  parts_->change_averages([](TimeAverages& level) { level.add_sample(); },
                          [&](ScalarMeter& scalars) { scalars.add_to_averages(parts_->averages); });
}
void Simulation::clear_averages() { parts_->clear_averages(); }
std::int64_t Simulation::averaged_samples() const { return parts_->averages.front().samples(); }
std::vector<PlaneAverage> Simulation::plane_averages(int axis) {
  return average_over_planes(parts_->averages, axis);
}
std::vector<double> Simulation::scalar_plane_averages(int scalar, int axis) {
  return parts_->scalars ? parts_->scalars->averages().over_planes(scalar, axis) : std::vector<double>();
}
void Simulation::save_averages(const ByteWriter& write) {
  for (const TimeAverages& level : parts_->averages) level.save(write);
  if (parts_->scalars) parts_->scalars->averages().save(write);
}
void Simulation::load_averages(const ByteReader& read) {
  parts_->change_averages([&](TimeAverages& level) { level.load(read); },
                          [&](ScalarMeter& scalars) { scalars.averages().load(read); });
}

void Simulation::set_face(int number, const Face& face) { parts_->thawed().set_face(number, face); }
void Simulation::set_opening(std::size_t number, const Opening& opening) {
  parts_->thawed().set_opening(number, opening);
}
void Simulation::set_surface_motion(std::size_t body, Vec3 velocity, Vec3 spin) {
  parts_->thawed().set_surface_motion(body, velocity, spin);
}
void Simulation::set_motion(std::size_t body, const Motion& motion) {
  parts_->changes.set_motion(body, motion, parts_->motion.get());
}
void Simulation::set_body_heat(std::size_t body, const Body& values) {
  parts_->changes.set_body_heat(body, values);
}
void Simulation::set_acceleration(const VectorExpression& acceleration) {
  parts_->thawed().set_acceleration(acceleration);
}
void Simulation::set_bulk_velocity(Vec3 velocity) { parts_->thawed().set_bulk_velocity(velocity); }

std::string Simulation::state_hash() {
  return hash_state(parts_->levels, parts_->motion.get(), parts_->transport.get());
}
void Simulation::save_state(const ByteWriter& write) {
  write_state(parts_->levels, parts_->totals, parts_->change, write);
  if (parts_->drive) parts_->drive->save(write);
  if (parts_->motion) parts_->motion->save(write);
  if (parts_->transport) parts_->transport->save(write);
  if (parts_->freezer) parts_->freezer->save(write);
}
void Simulation::load_state(const ByteReader& read, int format) {
  read_state(parts_->levels, parts_->totals, parts_->change, read, format);
  if (parts_->drive) parts_->drive->load(read);
  if (parts_->motion) parts_->motion->load(read);
  if (parts_->transport) parts_->transport->load(read);
  if (parts_->freezer) parts_->freezer->load(read);
  if (parts_->scalars) parts_->scalars->note_change();
}

}  // namespace ostro
