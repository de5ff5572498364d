#include "solver/motion/moving_bodies.hpp"

#include <cstring>

#include "backend/grid/scramble.hpp"
#include "geometry/moving/shape_moments.hpp"

namespace ostro {

BodyState state_in_place(const Body& body) { return {body.center, {}, body.velocity, body.spin}; }

MovingBodies::MovingBodies(const Hierarchy& levels) : levels_(levels), anchors_(levels.flow().bodies.size()) {
  const Case& flow = levels.flow();
  const Machine& machine = levels.coarsest().machine();
  kernels_ = make_motion_kernels(*machine.device,
                                 {flow.numerics.lattice, flow.numerics.precision, machine.stores_moments});
  last_.loads.resize(flow.bodies.size());
  for (const Body& body : flow.bodies)
    last_.states.push_back(body.moves() ? state_on_path(body, 0) : state_in_place(body));

  for (const Level& level : levels) {
    const LevelMotion& part = parts_.emplace_back(flow, level, *kernels_);
    for (std::size_t number = 0; number < part.shapes().size(); ++number) {
      const LevelShape& shape = part.shapes()[number];
      const Body& body = flow.bodies[shape.body];
      if (!body.is_free() && level.plan().parent >= 0) continue;
      const ShapeMoments moments = shape_moments(body, flow.domain);
      movers_.push_back({std::size_t(shape.body), &part, number, DepartureWatch(flow, level, shape),
                         moments.centroid - body.center,
                         body.fluid_inside ? -moments.volume : moments.volume});
    }
  }
}

void MovingBodies::prepare_batch(int steps) {
  const auto path = [&](int body, double time) {
    return state_on_path(levels_.flow().bodies[body], time, anchors_[body]);
  };
  for (LevelMotion& part : parts_) part.prepare_batch(steps * part.level().plan().substeps(), path);
}

void MovingBodies::drive_fluid(const Level& level, const PassInBatch& pass) const {
  parts_[&level.plan() - &levels_.coarsest().plan()].drive_fluid(pass);
}

void MovingBodies::finish_batch(int steps) {
  for (LevelMotion& part : parts_) part.finish_batch(steps * part.level().plan().substeps());
  batch_.resize(steps);
  for (int row = 0; row < steps; ++row) {
    record_step(row, batch_[row]);
    const Record& before = row == 0 ? last_ : batch_[row - 1];
    for (const Mover& mover : movers_) {
      if (departure_) break;
      departure_ = mover.watch.test(before.states[mover.body], batch_[row].states[mover.body]);
      if (departure_) departure_->step = levels_.coarsest().step() - steps + row + 1;
    }
  }
  last_ = batch_.back();
}

// A level's steps within one of the coarsest count by their mean.
void MovingBodies::record_step(int row, Record& record) const {
  const std::vector<Body>& bodies = levels_.flow().bodies;
  record.loads.assign(bodies.size(), {});
  record.states.resize(bodies.size());
  std::ranges::transform(bodies, record.states.begin(), state_in_place);
  for (const LevelMotion& part : parts_) {
    const Units& units = part.level().units();
    const int substeps = part.level().plan().substeps();
    const double force = units.force() / substeps;
    for (std::size_t shape = 0; shape < part.shapes().size(); ++shape) {
      BodyLoad& load = record.loads[part.shapes()[shape].body];
      for (int step = row * substeps; step < (row + 1) * substeps; ++step) {
        const LoadSum& sum = part.load(step, shape);
        const BodyState& state = part.state(step + 1, shape);
        load.force += force * sum.force();
        load.torque += force * units.spacing * sum.torque();
        load.power -=
            force * units.velocity() * (dot(sum.force(), state.velocity) + dot(sum.torque(), state.spin));
      }
    }
  }
  const Units& units = levels_.coarsest().units();
  for (const Mover& mover : movers_) {
    const Level& level = mover.part->level();
    const BodyState& state = record.states[mover.body] =
        from_lattice(level, mover.part->state((row + 1) * level.plan().substeps(), mover.shape));
    const Vec3 buoyancy = -units.density * mover.displaced * units.gravity;
    record.loads[mover.body].force += buoyancy;
    record.loads[mover.body].torque += cross(state.rotation(mover.centroid), buoyancy);
  }
}

std::vector<BodyState> MovingBodies::states() const {
  std::vector<BodyState> states(last_.states.size());
  std::ranges::transform(levels_.flow().bodies, states.begin(), state_in_place);
  for (const Mover& mover : movers_) states[mover.body] = last_.states[mover.body];
  return states;
}

void MovingBodies::add_to(StepRecord& record, int row) const {
  record.states = batch_[row].states;
  for (const Mover& mover : movers_) record.loads[mover.body] = batch_[row].loads[mover.body];
}

void MovingBodies::add_last_loads(std::vector<BodyLoad>& loads) const {
  for (const Mover& mover : movers_) loads[mover.body] = last_.loads[mover.body];
}

void MovingBodies::prepare_change(std::size_t body, const Motion& next) {
  const Level& clock = levels_.coarsest();
  anchors_[body] = anchor_for_change(levels_.flow().bodies[body], anchors_[body], next, clock.time(),
                                     clock.units().time_step);
}

void MovingBodies::save(const ByteWriter& write) const {
  if (!levels_.coarsest().ranks().is_first()) return;
  const auto write_values = [&](const auto& values) { write(std::as_bytes(std::span(values))); };
  const Departure left = departure_.value_or(Departure{});
  write_values(std::array<std::int64_t, 3>{std::int64_t(left.body), left.step, left.face});
  write_values(std::array{left.position});
  write_values(anchors_);
  write_values(last_.states);
  write_values(last_.loads);
  for (const LevelMotion& part : parts_) {
    write_values(part.present());
    write_values(part.memory());
  }
}

void MovingBodies::load(const ByteReader& read) {
  Ranks& ranks = levels_.coarsest().ranks();
  const auto read_like = [&]<class Value>(std::vector<Value> values) {
    if (ranks.is_first()) read(std::as_writable_bytes(std::span(values)));
    ranks.broadcast(values);
    return values;
  };
  const std::vector<std::int64_t> left = read_like(std::vector<std::int64_t>(3));
  departure_ = {std::size_t(left[0]), left[1], int(left[2]), read_like(std::vector<Vec3>(1)).front()};
  if (departure_->step == 0) departure_.reset();
  anchors_ = read_like(anchors_);
  last_ = {read_like(last_.states), read_like(last_.loads)};
  for (LevelMotion& part : parts_) {
    const std::vector<BodyState> present = read_like(part.present());
    part.restart(present, read_like(part.memory()));
  }
}

HashSums MovingBodies::hash() const {
  std::uint64_t digest = 0;
  const auto add = [&](std::span<const std::byte> bytes) {
    for (std::size_t at = 0; at < bytes.size(); at += sizeof(double)) {
      double value = 0;
      std::memcpy(&value, &bytes[at], sizeof value);
      digest =
          scramble((digest + golden_gamma) ^ std::bit_cast<std::uint64_t>(value + 0.0));  // -0 counts as 0.
    }
  };
  for (const LevelMotion& part : parts_) {
    add(std::as_bytes(std::span(part.present())));
    const std::vector<double> memory = part.memory();
    add(std::as_bytes(std::span(memory)));
  }
  return {digest, scramble(digest + golden_gamma)};
}

}  // namespace ostro
