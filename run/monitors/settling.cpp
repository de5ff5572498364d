#include "run/monitors/settling.hpp"

#include <algorithm>
#include <cmath>

#include "run/restart/ledger_entries.hpp"
#include "setup/estimate/ports.hpp"
#include "setup/estimate/prescribed.hpp"
#include "setup/motion/stirring.hpp"

namespace ostro {
namespace {

/// The relative size of half a stored value's last place.
double last_place_of(const Numerics& numerics) {
  return numerics.precision == "fp64" ? 0x1p-53 : numerics.precision == "fp32" ? 0x1p-24 : 0x1p-11;
}

/// What the roundings of many steps add up to, as a share. Half precision rounds only when it stores.
double noise_of(const Numerics& numerics) {
  return (numerics.precision == "fp16" ? 4 : 64) * last_place_of(numerics);
}

}  // namespace

Settling::Settling(const RunPlan& plan)
    : Monitor(plan.schedule.steadiness, /*reads_record=*/false),
      job_(plan.job),
      scaling_(plan.scaling),
      last_step_(plan.last_step),
      substeps_(plan.schedule.substeps),
      nudge_step_(double(plan.nudge_step.value_or(0))),
      earliest_end_(earliest_steady_step(job_.flow, scaling_, plan.nudge_step)),
      own_rate_(own_rate_of(job_.flow, scaling_)),
      steadiness_(own_rate_) {}

const Settling::Timing& Settling::timing() const {
  return timing_ ? *timing_ : timing_.emplace(timing_of(DriveTiming(job_.flow)));
}

const Settling::Timing& Settling::timing_of_scalar(int scalar) const {
  if (!scalar_timings_.contains(scalar)) scalar_timings_[scalar] = timing_of(DriveTiming(job_.flow, scalar));
  return scalar_timings_.at(scalar);
}

Settling::Timing Settling::timing_of(const DriveTiming& drive) const {
  const double time_step = scaling_.units.time_step, end = double(last_step_) * time_step;
  const auto in_steps = [&](double time) { return std::max(time / time_step, changed_step_); };
  Timing found{ostro::is_driven(job_.flow) && !has_released_bodies(job_.flow), drive.varies(),
               in_steps(drive.constant_from(end, job_.run.steady.value_or(1e-4) / 4))};
  // A pulse that ends before the run does leaves a constant drive.
  if (const std::optional<double> period = drive.period();
      period && found.constant_from > double(last_step_) - *period / time_step)
    found.rhythm = {*period / time_step, in_steps(drive.repeats_from(end))};
  return found;
}

double Settling::compare_results(Simulation& simulation) {
  const Case& flow = job_.flow;
  const double speed = scaling_.reference_velocity, length = scaling_.reference_length;
  // A result that is zero by symmetry has no size of its own, so it is compared with a tenth of these scales.
  const double stress = flow.density * speed * (speed / 2 + flow.viscosity / length);
  const double area = flow.domain.dimensions == 2 ? length : length * length;
  std::vector<double> results, sizes;

  std::vector<BodyLoad> loads = simulation.loads();
  if (constexpr std::size_t most_bodies = 16; loads.size() > most_bodies) {
    BodyLoad total;
    for (const BodyLoad& load : loads) total.force += load.force;
    loads = {total};
  }
  for (const auto& [force, torque, power] : loads) {
    results.insert(results.end(),
                   {force.x, force.y, force.z, torque.x / length, torque.y / length, torque.z / length});
    sizes.resize(results.size(), std::max({norm(force), norm(torque) / length, stress * area / 10}));
  }
  // Reading the ports costs a large grid as much as several steps.
  if (const std::vector<PortFlow> ports =
          job_.run.steady ? measure_ports(simulation) : std::vector<PortFlow>();
      !ports.empty()) {
    double rate = speed * area / 10, drop = stress / 10;
    for (const PortFlow& port : ports) {
      rate = std::max(rate, std::abs(port.flow_rate));
      drop = std::max(drop, std::abs(port.pressure - ports.front().pressure));
    }
    for (const PortFlow& port : ports) {
      results.insert(results.end(), {port.flow_rate, port.pressure});
      sizes.insert(sizes.end(), {rate, drop});
    }
  }

  if (flow.bulk_velocity) {
    results.push_back(simulation.driving_acceleration());
    // Sliding walls may carry the flow with no force, and then the viscous one is the scale.
    sizes.push_back(std::max(std::abs(results.back()), flow.viscosity * speed / (length * length) / 10));
  }

  double change = 0;
  results_.resize(results.size());
  for (std::size_t k = 0; k < results.size(); ++k)
    change = std::max(change, std::abs(results[k] - results_[k]) / sizes[k]);
  results_ = results;
  return change;
}

void Settling::observe(const StepRecord& step) {
  for (std::size_t number = 0; number < step.states.size(); ++number) {
    const Body& body = job_.flow.bodies[number];
    const BodyState& state = step.states[number];
    // A free body never quite stops, and what is left of its motion shows in the tests.
    const double least = body.is_free() ? 1e-3 * scaling_.reference_velocity : 0;
    if (body.moves() && norm(state.velocity) + norm(state.spin) * scaling_.reference_length / 2 > least)
      moved_step_ = step.step;
  }
}

void Settling::sample(Simulation& simulation, const FlowRecord& /*record*/) {
  const std::int64_t step = simulation.step();
  if (step == 0) return;
  const Units& units = scaling_.units;
  const auto [change, speed] = simulation.velocity_change();
  if (!std::isfinite(change)) return;
  const auto span = double(step - tested_step_);
  // The populations also carry the pressure, which in a creeping flow far outweighs the velocity.
  const double pressure = 3 * std::max(scaling_.pressure_span, scaling_.expected_pressure) / units.stress();
  const double round_off = noise_of(job_.flow.numerics) * (speed + pressure * units.velocity());
  steadiness_.add({double(step), span, change, speed, round_off, compare_results(simulation)});
  tested_step_ = step;
  velocity_change_ = (speed > 0 ? change / speed : 0) * scaling_.reference_time() / (span * units.time_step);
}

// A longer run.until drops a run.steady that was picked for free bodies, which must not change the columns.
void Settling::add_cells(const FlowRecord& /*record*/, HistoryCells& cells) const {
  if (job_.run.steady && std::ranges::none_of(job_.flow.bodies, &Body::is_free))
    cells.before_forces.push_back({"velocity_change", velocity_change_});
}

void Settling::report(Simulation& simulation, const FlowRecord& /*record*/, Summary& summary) const {
  if (job_.run.steady && tested_step_ > 0) summary.velocity_change = velocity_change_;
  if (const SteadyEstimate found = estimate();
      (summary.status == RunStatus::steady && std::isfinite(found.distance)) ||
      (found.is_closing_in && is_driven()))
    summary.distance_to_steady = found.distance + rounding();
  if (const std::optional<std::int64_t> frozen = simulation.frozen_since()) {
    summary.frozen_since = double(*frozen) * scaling_.units.time_step;
    // A frozen flow no longer changes, but it stopped short of its steady state.
    const double left = is_driven() ? std::min(frozen_flow_tolerance, job_.run.steady.value_or(1)) : 0;
    summary.distance_to_steady = left + (is_driven() ? rounding() : 0);
  }
  summary.is_to_settle = is_driven() && has_constant_drive(summary.steps);
  if (const std::optional<Rhythm> pulse = rhythm())
    summary.drive_period = pulse->period * scaling_.units.time_step;
}

SteadyEstimate Settling::estimate() const {
  return steadiness_.estimate(std::max(
      {timing().constant_from, double(moved_step_), double(tested_step_) > nudge_step_ ? nudge_step_ : 0}));
}

bool Settling::is_steady_at(std::int64_t step) const {
  if (!job_.run.steady || step != tested_step_ || double(step) < earliest_end_) return false;
  const SteadyEstimate found = estimate();
  // A looser limit could not tell a growing nudge from none.
  const bool may_hide_nudge = nudge_step_ > 0 && std::ranges::any_of(job_.flow.bodies, &Body::is_obstacle);
  return found.distance < std::min(*job_.run.steady, may_hide_nudge ? 1e-3 : 1) || found.is_round_off;
}

// A flow stalls short of its steady state, where a step would add less than half a last place. The cells
// seldom all stall to one side, so for the slowest flows that bound is far too high, and is cut off.
double Settling::rounding() const {
  const Numerics& numerics = job_.flow.numerics;
  const double rate =
      std::max(own_rate_, scaling_.push * scaling_.units.time_step / scaling_.reference_velocity);
  const double stall = std::min(last_place_of(numerics) * std::min(2 * substeps_ / rate, 0x1p14), 0.05);
  return noise_of(numerics) + (estimate().is_closing_in ? stall : 0);
}

double Settling::noise() const { return noise_of(job_.flow.numerics); }

bool Settling::is_stationary_at(double step) const {
  const Timing& found = timing();
  if (found.rhythm) return found.rhythm->from < step / 2;
  return found.constant_from < step / 2 || (scaling_.pulse_frequency > 0 && !has_constant_drive(last_step_));
}

void Settling::note_change(std::int64_t step) {
  changed_step_ = double(step);
  timing_.reset();
  scalar_timings_.clear();
}

void Settling::save(RunLedger& ledger) const {
  std::vector<double> saved{changed_step_, double(results_.size())};
  saved.insert(saved.end(), results_.begin(), results_.end());
  steadiness_.save(saved);
  save_entry(ledger, "steadiness", saved);
  if (moved_step_ > 0) save_entry(ledger, "moved_step", moved_step_);
  save_entry(ledger, "velocity_change", velocity_change_);
  save_entry(ledger, "velocity_change_step", tested_step_);
}

void Settling::load(const RunLedger& ledger) {
  std::vector<double> saved;
  load_entry(ledger, "steadiness", saved);
  if (saved.size() < 2 || !(saved[1] >= 0 && saved[1] <= double(saved.size() - 2))) saved.assign(2, 0.0);
  note_change(std::int64_t(saved[0]));
  const auto results_end = saved.begin() + 2 + std::ptrdiff_t(saved[1]);
  results_.assign(saved.begin() + 2, results_end);
  steadiness_.load({results_end, saved.end()});
  load_entry(ledger, "moved_step", moved_step_);
  load_entry(ledger, "velocity_change", velocity_change_);
  load_entry(ledger, "velocity_change_step", tested_step_);
}

}  // namespace ostro
