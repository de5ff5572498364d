// The mean velocity u follows du/dt = a - r u, where r is the rate at which friction slows the flow. Over the
// N steps for which the force a is held, that makes
//
//   u' = alpha u + beta a,     alpha = exp(-r N),     beta = (1 - alpha) / r.
//
// The force gains (k_i (U - u') - k_p (u' - u)) / beta. With k_i = (1 - p) (1 - p alpha) and k_p = (1 - p^2)
// alpha, the error falls by the factor p in each interval, with no overshoot. The rate comes from the last
// interval's own balance of momentum, so the same rule serves a creeping flow and a turbulent one.
#include "solver/physics/bulk_drive.hpp"

#include <algorithm>

#include "setup/estimate/hydrostatics.hpp"

namespace ostro {
namespace {

/// This is p. It leaves the loop stable while the flow's response is under 2.3 times the expected one.
constexpr double error_left_per_interval = 0.5;

/// An adjustment costs several steps, so the interval is the longest in which friction takes no more than an
/// eighth of the momentum. Passes of any depth fit into each.
std::int64_t adjustment_interval(double friction_rate) {
  for (const int steps : {240, 120})
    if (friction_rate * steps <= 0.125) return steps;
  return 48;
}

/// A moving wall adds to the friction, but not to its rate. This is the scale of its speed, in m/s.
double speed_of_walls(const Case& flow, const Level& level) {
  double speed = 0;
  for (int number = 0; number < 2 * flow.domain.dimensions; ++number) {
    const Face& face = flow.faces[number];
    if (!face.moves()) continue;
    const Vec3 velocity = evaluate(face.velocity, center_of_face(flow.domain, number), level.time());
    speed = std::max(speed, std::abs(face.waveform(level.time())) * norm(velocity));
  }
  for (const Body& body : flow.bodies) {
    const Vec3 velocity = body.motion ? body.motion->velocity : body.velocity,
               spin = body.motion ? body.motion->spin : body.spin;
    speed = std::max(speed, norm(velocity) + norm(spin) * level.scaling().reference_length);
  }
  return speed;
}

}  // namespace

BulkDrive::BulkDrive(Hierarchy& levels, FlowReaders& readers) : levels_(levels) {
  for (FlowReader& reader : readers) meters_.emplace_back(reader);
  restart();
}

double BulkDrive::mean_speed() {
  double sum = 0, fluid = 0;
  for (BulkMeter& meter : meters_) {
    sum += meter.speed_sum(state_.direction);
    fluid += meter.fluid_volume();
  }
  return sum / fluid;
}

void BulkDrive::apply_force() {
  for (Level& level : levels_)
    level.set_driving_force(state_.force / level.plan().substeps() * state_.direction);
}

void BulkDrive::restart() {
  const PeriodicFlow& expected = level_.scaling().periodic;
  const Units& units = level_.units();
  state_ = {.direction = expected.direction,
            .interval =
                adjustment_interval(std::abs(expected.acceleration) * units.time_step / expected.mean_speed),
            .force = expected.acceleration / units.acceleration()};
  apply_force();
}

void BulkDrive::adjust_if_due() {
  const std::int64_t step = level_.step();
  if (step % state_.interval != 0) return;
  const double speed = mean_speed();
  state_.impulse += state_.force * double(step - state_.adjusted_step);
  if (step > 0) state_.force += gain_of_force(speed);
  state_.adjusted_step = step;
  state_.speed = speed;
  apply_force();
}

// Too low a rate only slows the loop, so the friction is divided by the largest speed at play. The
// exponential is replaced by a rational function, whose bits are the same on every machine.
double BulkDrive::gain_of_force(double speed) const {
  const double unit = level_.units().velocity(), steps = double(state_.interval);
  const double wanted = norm(levels_.flow().bulk_velocity.value_or(Vec3{})) / unit,
               rise = speed - state_.speed;
  const double largest_speed = std::max({wanted, std::abs(speed), std::abs(state_.speed)}) +
                               speed_of_walls(levels_.flow(), level_) / unit;
  const double decay = std::max(state_.force * steps - rise, 0.0) / largest_speed;
  const double alpha = 1 / (1 + decay + decay * decay / 2), beta = steps * (1 + decay / 2) * alpha;
  constexpr double p = error_left_per_interval;
  return ((1 - p) * (1 - p * alpha) * (wanted - speed) - (1 - p * p) * alpha * rise) / beta;
}

double BulkDrive::impulse() const {
  return (state_.impulse + state_.force * double(level_.step() - state_.adjusted_step)) *
         level_.units().velocity();
}

void BulkDrive::save(const ByteWriter& write) const {
  if (level_.ranks().is_first()) write(std::as_bytes(std::span(&state_, 1)));
}

void BulkDrive::load(const ByteReader& read) {
  std::vector<State> saved(1);
  if (level_.ranks().is_first()) read(std::as_writable_bytes(std::span(saved)));
  level_.ranks().broadcast(saved);
  if (saved[0].interval <= 0)
    throw Error(ExitCode::bad_input, "the saved force of the bulk velocity is damaged");
  state_ = saved[0];
  apply_force();
}

}  // namespace ostro
