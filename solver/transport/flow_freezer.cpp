// A flow that closes in as exp(-rate t), and changes by c in a step, has c / rate still to go. A slow mode
// may hide behind a fast one, so no rate is believed that is faster than the flow's own, or than the time so
// far suggests. Only exact operations are used, which give the same bits on every machine.
#include "solver/transport/flow_freezer.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "setup/estimate/drive_timing.hpp"
#include "setup/picks/settling_time.hpp"
#include "solver/measure/change_meter.hpp"

namespace ostro {
namespace {

constexpr std::int64_t no_further_test = std::numeric_limits<std::int64_t>::max();
/// Whole passes of any depth fit into so many steps.
constexpr std::int64_t steps_to_first_test = 24;
/// Single precision leaves so much noise, as a share of what the populations hold.
constexpr double rounding_noise = 0x1p-18;

/// A reference length may be far shorter than the gap across which viscosity must act.
double slowest_own_rate(const Case& flow, Scaling scaling) {
  const Domain& domain = flow.domain;
  int gap = std::max({domain.cells.x, domain.cells.y, domain.cells.z});
  for (int axis = 0; axis < domain.dimensions; ++axis) {
    if (!domain.periodic[axis]) gap = std::min(gap, domain.cells[axis]);
  }
  scaling.reference_length = std::max(scaling.reference_length, gap * domain.spacing);
  return own_rate_of(flow, scaling);
}

}  // namespace

FlowFreezer::FlowFreezer(const Hierarchy& levels, std::optional<std::int64_t> nudge_step)
    : levels_(levels), nudge_step_(nudge_step) {
  for (const Level& level : levels) {
    watched_.emplace_back(level.device(), level.blocks(), watched_cells(level));
    remembered_.resize(remembered_.size() + watched_.back().size());
  }
  thaw();
}

void FlowFreezer::thaw() {
  state_ = {.thawed_step = clock_.step(),
            .next_test = round_up(clock_.step() + steps_to_first_test, steps_to_first_test)};
}

void FlowFreezer::tighten(double tolerance) {
  tolerance_ = std::min(tolerance, frozen_flow_tolerance);
  if (frozen_since() && state_.tolerance > tolerance_) thaw();
}

void FlowFreezer::freeze() {
  state_.frozen_step = clock_.step();
  state_.next_test = no_further_test;
}

void FlowFreezer::test_if_due() {
  if (steps_left() > 0) return;
  if (state_.tests == 0 && !has_constant_drive()) {
    state_.next_test = no_further_test;
    return;
  }
  state_.tolerance = tolerance_;
  const Spread spread = compare_with_last_test();
  const bool is_at_rest = spread.speed <= rounding_noise * spread.density &&
                          spread.density_spread <= rounding_noise * spread.density;
  if (is_at_rest && tolerance_ > 0 && !is_driven(levels_.flow())) return freeze();

  // The worst cell is farther off than the mean.
  const bool passes = note_distance(spread) < tolerance_ / 2 && has_started();
  state_.passed_tests = passes ? state_.passed_tests + 1 : 0;
  if (state_.passed_tests == 2) return freeze();
  const std::int64_t step = clock_.step(), unit = levels_.size() > 1 ? 48 : 240;
  state_.next_test = (step + std::max(unit, (step - state_.thawed_step) / 16)) / unit * unit;
}

FlowFreezer::Spread FlowFreezer::compare_with_last_test() {
  std::vector<Moments<double>> present;
  for (int number = 0; number < levels_.size(); ++number) {
    const Level& level = levels_[number];
    std::ranges::copy(level.read_moments(watched_[number], {level.device(), watched_[number].size()}),
                      std::back_inserter(present));
  }
  clock_.ranks().merge(std::span(present));
  const auto count = double(present.size());
  double mean_density = 0;
  for (const Moments<double>& cell : present) mean_density += cell.density / count;
  const auto root_mean = [&](const auto& square_of) {
    double sum = 0;
    for (std::size_t k = 0; k < present.size(); ++k) sum += square_of(present[k], remembered_[k]);
    return std::sqrt(sum / count);
  };
  const auto squared = [](double value) { return value * value; };
  const auto velocity = [](const Moments<double>& m) {
    return Vec3{m.velocity[0], m.velocity[1], m.velocity[2]};
  };
  using Cell = const Moments<double>&;
  const Spread spread{
      root_mean([&](Cell now, Cell /*before*/) { return dot(velocity(now), velocity(now)); }),
      root_mean([&](Cell now, Cell before) { return squared(norm(velocity(now) - velocity(before))); }),
      root_mean([&](Cell now, Cell /*before*/) { return squared(now.density); }),
      root_mean([&](Cell now, Cell /*before*/) { return squared(now.density - mean_density); }),
      root_mean([&](Cell now, Cell before) { return squared(now.density - before.density); })};
  remembered_ = std::move(present);
  return spread;
}

double FlowFreezer::note_distance(const Spread& spread) {
  const auto step = double(clock_.step());
  const auto [older, last] = state_.earlier;
  // A flow that comes to rest is judged against the speed that it had.
  state_.highest_speed = std::max(state_.highest_speed, spread.speed);
  const double speed = std::max({spread.speed, 1e-3 * state_.highest_speed, 1e-150});
  const double noise = rounding_noise * (spread.speed + spread.density);
  // An absorbing outlet's pressure may still creep when the velocity has settled.
  const double pressure_change =
      std::max(spread.density_change - noise, 0.0) / (spread.density_spread + 1.5 * speed * speed);
  const double change = std::max(spread.velocity_change / speed, pressure_change) / (step - last.step);
  state_.earlier = {last, Test{step, change}};
  if (++state_.tests < 4) return HUGE_VAL;

  double rate =
      std::min(slowest_own_rate(levels_.flow(), clock_.scaling()), 4 / (step - double(state_.thawed_step)));
  if (spread.velocity_change > noise || pressure_change > 0)
    rate = std::min(rate, (1 - change / older.change) / (step - older.step));
  return rate > 0 ? change / rate : HUGE_VAL;
}

bool FlowFreezer::has_constant_drive() const {
  const Case& flow = levels_.flow();
  const auto has_eddies = [](const auto& port) { return port.turbulence.has_value(); };
  return !DriveTiming(flow).varies() && std::ranges::none_of(flow.faces, has_eddies) &&
         std::ranges::none_of(flow.openings, has_eddies);
}

bool FlowFreezer::has_started() const {
  const Case& flow = levels_.flow();
  const double ramp = DriveTiming(flow).constant_from(clock_.time(), 0) / clock_.units().time_step;
  return state_.earlier[0].step >= ramp &&
         double(clock_.step()) >= earliest_steady_step(flow, clock_.scaling(), nudge_step_);
}

void FlowFreezer::save(const ByteWriter& write) const {
  if (!clock_.ranks().is_first()) return;
  write(std::as_bytes(std::span(&state_, 1)));
  write(std::as_bytes(std::span(remembered_)));
}

void FlowFreezer::load(const ByteReader& read) {
  std::vector<State> saved(1);
  if (clock_.ranks().is_first()) {
    read(std::as_writable_bytes(std::span(saved)));
    read(std::as_writable_bytes(std::span(remembered_)));
  }
  clock_.ranks().broadcast(saved);
  clock_.ranks().broadcast(remembered_);
  if (saved[0].next_test <= clock_.step())
    throw Error(ExitCode::bad_input, "the saved tests of the flow's steadiness are damaged");
  state_ = saved[0];
  tighten(tolerance_);
}

}  // namespace ostro
