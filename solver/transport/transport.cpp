#include "solver/transport/transport.hpp"

#include <deque>

#include "backend/grid/scramble.hpp"
#include "solver/heat/floating_reference.hpp"
#include "solver/heat/steady_solids.hpp"
#include "solver/heat/temperature.hpp"
#include "solver/species/concentration.hpp"
#include "solver/transport/carrying_flow.hpp"
#include "solver/transport/place_bytes.hpp"
#include "solver/transport/surface_readings.hpp"

namespace ostro {
namespace {

std::vector<ScalarModel> scalar_models(const Case& flow) {
  std::vector<ScalarModel> models;
  if (flow.heat) models.push_back(temperature_model(flow, *flow.heat));
  for (std::size_t species = 0; species < flow.species.size(); ++species)
    models.push_back(concentration_model(flow, species));
  return models;
}

/// The numbers of a ledger that a checkpoint holds, after those of its boundaries.
constexpr std::array saved_entries{&ScalarLedger::entered,   &ScalarLedger::left,
                                   &ScalarLedger::generated, &ScalarLedger::decayed,
                                   &ScalarLedger::skipped,   &ScalarLedger::generation,
                                   &ScalarLedger::decay,     &ScalarLedger::initial_amount};

}  // namespace

// The scalars step at the start of each interval, to its end. They are thus ahead of the flow, and what is
// shown of them lies between their last two states.
struct Transport::Parts {
  Hierarchy& levels;
  const Level& clock = levels.coarsest();
  DeviceMesh mesh{levels, scalar_models(levels.flow())};
  CarryingFlow flow{levels, mesh};
  std::unique_ptr<MovingWalls> walls;  ///< Null if no body moves.
  std::deque<ScalarField> scalars;
  std::optional<SteadySolids> steady_solids;
  std::optional<FloatingReference> floating;
  TransportCadence cadence = transport_cadence(levels.flow(), clock.scaling());
  int buffer = 0;
  int phase = 0;  ///< The steps from the start of an interval to that of the batch.
  /// What each scalar's other buffer holds until the next batch.
  enum class Shown { nothing, volumes, centers };
  std::vector<Shown> shown;

  Parts(Hierarchy& given, const MovingBodies* moving) : levels(given) {
    if (moving != nullptr) {
      walls = std::make_unique<MovingWalls>(mesh, *moving);
      walls->displace_fluid({mesh.tables(), carrier()});
    }
    for (ScalarModel& model : scalar_models(levels.flow()))
      scalars.emplace_back(mesh, walls.get(), std::move(model), scalars.empty())
          .open_books(carrier(), buffer);
    const ScalarModel& first = scalars.front().model();
    if (first.has_steady_solids && !first.solids.empty()) steady_solids.emplace(mesh, first);
    if (FloatingReference::suits(levels.flow())) floating.emplace(mesh, scalars.front()).start(job(0));
    note_new_values();
  }

  /// A step's length, in steps of the finest level.
  [[nodiscard]] double duration() const {
    return double(cadence.interval) * mesh.host().boxes.front().size / cadence.steps;
  }
  [[nodiscard]] Carrier carrier(int steps_on = 0) const {
    const Carrier open = flow.carrier((buffer + steps_on) % 2, duration());
    return walls ? walls->completed(open) : open;
  }
  /// The steps of the coarsest level by which the scalars are ahead of it, between batches.
  [[nodiscard]] int steps_ahead() const {
    return modulo(-int(clock.step() % cadence.interval), cadence.interval);
  }
  [[nodiscard]] std::int64_t steps_to_release(const ScalarField& scalar) const {
    return release_step(scalar.model().release, clock.units().time_step) - clock.step();
  }
  [[nodiscard]] TransportJob job(int scalar) const { return scalars[scalar].job(carrier(), buffer, 0); }
  [[nodiscard]] double time() const {
    return double(round_up<std::int64_t>(clock.step(), cadence.interval)) * clock.units().time_step;
  }
  /// The scalars' steps before a row of the batch.
  [[nodiscard]] int steps_before(int row) const {
    return cadence.steps * (divide_up(phase + row, cadence.interval) - divide_up(phase, cadence.interval));
  }

  void set_buoyancy(const double* temperature, int row) const {
    const double* rise = floating ? floating->on_device(row) : nullptr;
    flow.set_buoyancy(walls ? walls->buoyant(carrier(), temperature, rise) : temperature, rise);
  }
  /// Sets it as the last step would have.
  void renew_buoyancy() const {
    if (floating) floating->prepare(round_up<std::int64_t>(clock.step(), cadence.interval), 1);
    set_buoyancy(job(0).scalar.values, 0);
  }

  void note_new_values() {
    shown.assign(scalars.size(), Shown::nothing);
    for (ScalarField& scalar : scalars) scalar.ledger().time = time();
  }

  /// The capacity of steady solids goes with the step, so a new cadence changes what they hold.
  void review_cadence() {
    flow.read({clock.current_buffer()}, job(0));
    if (floating) floating->review(job(0), clock.step());
    const TransportCadence fitting =
        transport_cadence(levels.flow(), clock.scaling(), flow.greatest_speed(job(0)));
    if (fitting == cadence) return;
    ScalarField& first = scalars.front();
    const double before = steady_solids ? first.content(job(0)).amount : 0;
    cadence = fitting;
    if (steady_solids) first.ledger().skipped += first.content(job(0)).amount - before;
    mesh.device().forget_repeats();
  }

  /// Makes ready for a look at the scalar between batches.
  TransportJob job_for_reading(int scalar, bool needs_flow) {
    scalars[scalar].prepare(time(), duration(), 1);
    const TransportJob next = job(scalar);
    if (needs_flow) {
      for (Level& level : levels) level.drive_boundaries();
      flow.follow_links();
      flow.read({clock.current_buffer()}, next);
      flow.find_flows({clock.current_buffer()}, next);
      if (walls) walls->find_volumes(next, {0, double(steps_ahead()) * mesh.host().boxes.front().size});
    }
    return next;
  }

  const double* show(int scalar, Shown wanted) {
    const TransportJob next = job_for_reading(scalar, false);
    if (std::exchange(shown[scalar], wanted) == wanted) return next.scalar.next_values;
    const ScalarField& field = scalars[scalar];
    const double back = walls && wanted == Shown::volumes ? 0 : double(steps_ahead()) / cadence.interval;
    const CopyEntries values{{entries_of(next.scalar.next_values)}};
    mesh.kernels().for_each(mesh.host().places, ShowValue{next, back, field.scale()});
    mesh.fill_halos(values);
    if (wanted == Shown::volumes) return next.scalar.next_values;
    field.find_states(next);
    for (const bool is_second_round : {false, true}) {
      mesh.kernels().for_each(field.model().solids.empty() ? next.mesh.fluid_nodes : next.mesh.own_nodes,
                              ShowCenter{next, mesh.offsets(), field.scale(), is_second_round});
    }
    mesh.fill_halos(values);
    return next.scalar.next_values;
  }
};

Transport::Transport(Hierarchy& levels, const MovingBodies* moving)
    : parts_(std::make_unique<Parts>(levels, moving)) {
  parts_->renew_buoyancy();
}
Transport::~Transport() = default;

std::int64_t Transport::steps_left() const {
  const int period = parts_->steady_solids ? SteadySolids::period : cadence_review;
  const std::int64_t rows =
      std::clamp<std::int64_t>((1 << 20) / boundary_count(parts_->levels.flow()), 1, 960);
  std::int64_t steps =
      std::min(period - parts_->clock.step() % period,
               std::max<std::int64_t>(rows * parts_->cadence.interval / parts_->cadence.steps, 1));
  for (const ScalarField& scalar : parts_->scalars) {
    if (const std::int64_t left = parts_->steps_to_release(scalar); left > 0) steps = std::min(steps, left);
  }
  return steps;
}

int Transport::prepare_batch(int steps) {
  Parts& parts = *parts_;
  parts.flow.follow_links();
  if (parts.clock.step() % cadence_review == 0) parts.review_cadence();
  parts.phase = int(parts.clock.step() % parts.cadence.interval);
  if (const int due = parts.steps_before(steps); due > 0) {
    for (ScalarField& scalar : parts.scalars) scalar.prepare(parts.time(), parts.duration(), due);
    if (parts.floating) parts.floating->prepare(parts.clock.step() + parts.cadence.interval, steps);
  }
  return 2 * parts.phase + parts.buffer;
}

int Transport::steps_until_due(int row) const {
  return parts_->cadence.interval - (parts_->phase + row) % parts_->cadence.interval;
}

void Transport::step_if_due(const PassInBatch& next, bool flow_is_stepped) const {
  const Parts& parts = *parts_;
  const int first = parts.steps_before(next.row), end = parts.steps_before(next.row + 1);
  for (int row = first; row < end; ++row) {
    const int buffer = (parts.buffer + row) % 2;
    const Carrier carrier = parts.carrier(row);
    const TransportJob first_job = parts.scalars.front().job(carrier, buffer, row);
    if (row == 0 || (row == first && flow_is_stepped)) parts.flow.read(next, first_job);
    parts.flow.find_flows(next, first_job);
    if (parts.walls) parts.walls->find_volumes(first_job, {next.row, (row - first) * parts.duration()});
    for (const ScalarField& scalar : parts.scalars) {
      scalar.step(scalar.job(carrier, buffer, row), row);
      CopyEntries stepped = scalar.state(1 - buffer);
      if (&scalar == &parts.scalars.front()) stepped.arrays[2] = entries_of(carrier.next_potential);
      parts.mesh.fill_halos(stepped);
    }
    if (row == end - 1) parts.set_buoyancy(first_job.scalar.next_values, next.row);
  }
}

// The correction of steady solids leaves the fluid, and so its buoyancy, as it is.
void Transport::finish_batch(int steps) {
  Parts& parts = *parts_;
  const int taken = parts.steps_before(steps);
  parts.buffer = (parts.buffer + taken) % 2;
  for (ScalarField& scalar : parts.scalars) {
    scalar.keep_books(parts.duration(), taken);
    if (steps > 0 && parts.steps_to_release(scalar) == 0) scalar.release(parts.carrier(), parts.buffer);
  }
  if (parts.steady_solids && parts.clock.step() % SteadySolids::period == 0) {
    ScalarField& heat = parts.scalars.front();
    heat.ledger().skipped += heat.amount_unit() * parts.steady_solids->correct(parts.job(0));
    parts.mesh.fill_halos(heat.state(parts.buffer));
  }
  parts.note_new_values();
}

void Transport::reread_conditions() {
  std::vector<ScalarModel> models = scalar_models(parts_->levels.flow());
  parts_->mesh.reread_walls(models);
  for (std::size_t scalar = 0; scalar < models.size(); ++scalar)
    parts_->scalars[scalar].replace_model(std::move(models[scalar]));
  parts_->note_new_values();
}

void Transport::start_from(int scalar, const std::function<double(Vec3)>& value_at) {
  Parts& parts = *parts_;
  ScalarField& field = parts.scalars[scalar];
  const bool has_solids = !field.model().solids.empty();
  field.set_values(parts.buffer, parts.mesh.evaluate([&](Vec3 position, Filling filling) {
    return has_solids || filling == filled_with_fluid ? value_at(position) : 0;
  }));
  field.open_books(parts.carrier(), parts.buffer);
  parts.note_new_values();
  if (scalar != 0) return;
  if (parts.floating) parts.floating->start(parts.job(0));
  parts.renew_buoyancy();
}

int Transport::count() const { return int(parts_->scalars.size()); }
const TransportMesh& Transport::mesh() const { return parts_->mesh.host(); }
TransportCadence Transport::cadence() const { return parts_->cadence; }
const ScalarLedger& Transport::ledger(int scalar) const { return parts_->scalars[scalar].ledger(); }
ScalarContent Transport::content(int scalar) {
  return parts_->scalars[scalar].content(parts_->job_for_reading(scalar, true));
}
const double* Transport::center_values(int scalar) { return parts_->show(scalar, Parts::Shown::centers); }
const double* Transport::volume_values(int scalar) { return parts_->show(scalar, Parts::Shown::volumes); }
const float* Transport::fluid_excess() const { return parts_->walls ? parts_->carrier().excess : nullptr; }

std::vector<SurfaceReading> Transport::surfaces(int scalar) {
  const TransportJob job = parts_->job_for_reading(scalar, true);
  parts_->scalars[scalar].find_states(job);
  std::vector<SurfaceReading> readings = read_surfaces(parts_->mesh, parts_->scalars[scalar], job);
  if (parts_->walls) parts_->walls->read_surfaces(parts_->scalars[scalar], job, readings);
  return readings;
}

void Transport::save(const ByteWriter& write) const {
  Parts& parts = *parts_;
  const auto write_once = [&](const auto& values) {
    if (parts.mesh.ranks().is_first()) write(std::as_bytes(std::span(values)));
  };
  write_once(std::array{parts.cadence});
  if (parts.floating) write_once(std::array{parts.floating->course()});
  save_places(parts.mesh, parts.flow.state(parts.buffer), write);
  for (ScalarField& scalar : parts.scalars) {
    write_once(std::array{scalar.scale()});
    write_once(scalar.ledger().boundaries);
    for (const auto entry : saved_entries) write_once(std::array{scalar.ledger().*entry});
    save_places(parts.mesh, scalar.state(parts.buffer), write);
  }
}

void Transport::load(const ByteReader& read) {
  Parts& parts = *parts_;
  const auto read_on_all = [&]<class Value>(std::vector<Value> values) {
    if (parts.mesh.ranks().is_first()) read(std::as_writable_bytes(std::span(values)));
    parts.mesh.ranks().broadcast(values);
    return values;
  };
  parts.cadence = read_on_all(std::vector<TransportCadence>(1)).front();
  if (parts.floating)
    parts.floating->course() = read_on_all(std::vector<FloatingReference::Course>(1)).front();
  load_places(parts.mesh, parts.flow.state(parts.buffer), read);
  for (ScalarField& scalar : parts.scalars) {
    scalar.set_scale(read_on_all(std::vector<double>(1)).front());
    scalar.ledger().boundaries = read_on_all(scalar.ledger().boundaries);
    for (const auto entry : saved_entries)
      scalar.ledger().*entry = read_on_all(std::vector<double>(1)).front();
    load_places(parts.mesh, scalar.state(parts.buffer), read);
  }
  parts.renew_buoyancy();
  parts.note_new_values();
  parts.mesh.device().forget_repeats();
}

HashSums Transport::hash() const {
  HashSums total = hash_places(parts_->mesh, parts_->flow.state(parts_->buffer));
  for (const ScalarField& scalar : parts_->scalars) {
    total = {scramble(total.low + golden_gamma), scramble(total.high + golden_gamma)};
    total.add(hash_places(parts_->mesh, scalar.state(parts_->buffer)));
  }
  return total;
}

}  // namespace ostro
