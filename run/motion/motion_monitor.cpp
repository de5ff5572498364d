#include "run/motion/motion_monitor.hpp"

#include <algorithm>

#include "run/motion/motion_kinds.hpp"
#include "run/restart/ledger_entries.hpp"

namespace ostro {

MotionMonitor::MotionMonitor(const RunPlan& plan, const RunStatistics& statistics)
    : flow_(plan.job.flow), statistics_(statistics), time_step_(plan.scaling.units.time_step) {
  if (has_moving_bodies(flow_)) peaks_.resize(flow_.bodies.size());
  for (std::size_t body = 0; body < std::min(flow_.bodies.size(), most_listed_bodies); ++body)
    if (is_shaken(flow_.bodies[body], flow_)) shaken_[body] = {};
}

void MotionMonitor::observe(const StepRecord& step) {
  for (std::size_t body = 0; body < peaks_.size(); ++body)
    if (const double speed = norm(step.states[body].velocity); speed > peaks_[body].first)
      peaks_[body] = {speed, double(step.step) * time_step_};
  for (auto& [body, series] : shaken_)
    series.add(step.loads[body].force, step.states[body].velocity, time_step_);
}

SignalStatistics MotionMonitor::torque_balance(std::size_t rotor, const Summary& summary) const {
  double from = statistics_.given_start(double(summary.steps)).value_or(-1);
  if (from < 0)
    for (std::size_t body = 0; body < flow_.bodies.size(); ++body)
      from = std::max(from, statistics_.of_body(body, std::nullopt).from);
  const Vec3 axis = summary.bodies[rotor].rotor.value_or(Rotor()).axis;
  SignalStatistics driving{.interval = 0}, reacting{.interval = 0};
  for (std::size_t number = 0; number < flow_.bodies.size(); ++number) {
    const Body& body = flow_.bodies[number];
    const BodyStatistics means = statistics_.body_statistics(number, statistics_.of_body(number, from));
    const SignalStatistics torque = along(axis, means.torque.value_or(Triple<SignalStatistics>())) +
                                    along(cross(axis, body.center - flow_.bodies[rotor].center), means.force);
    // The torques of two rotors that turn against each other may cancel, so the second counts as reacting.
    const std::optional<Rotor>& own = summary.bodies[number].rotor;
    SignalStatistics& sum = own && body.is_obstacle() && dot(own->axis, axis) > 0 ? driving : reacting;
    sum = sum + torque;
  }
  // The two vary together, so adding their errors is on the safe side.
  SignalStatistics balance = scaled(-1 / driving.mean, reacting);
  balance.interval += std::abs(balance.mean * driving.interval / driving.mean);
  return balance;
}

void MotionMonitor::report(Simulation& simulation, const FlowRecord& /*record*/, Summary& summary) const {
  for (std::size_t number = 0; number < flow_.bodies.size(); ++number) {
    BodySummary& body = summary.bodies[number];
    body.rotor = rotor_of(flow_.bodies[number], flow_);
    if (!body.motion) continue;
    std::tie(body.motion->peak_speed, body.motion->peak_speed_time) = peaks_[number];
    if (const auto series = shaken_.find(number); series != shaken_.end())
      body.motion->morison = series->second.coefficients(
          simulation, number, statistics_.of_body(number, statistics_.given_start(double(summary.steps))));
  }
  if (const std::optional<std::size_t> rotor = rotor_in_vessel(flow_); rotor && summary.steps > 0)
    summary.torque_balance = torque_balance(*rotor, summary);
}

// A program may change a motion, so the saved series say themselves which bodies they belong to.
void MotionMonitor::save(RunLedger& ledger) const {
  if (peaks_.empty()) return;
  std::map<std::size_t, std::size_t> places;
  for (const auto& [body, series] : shaken_) {
    places[body] = ledger.load_series.size();
    ledger.load_series.push_back(series.save());
  }
  save_entry(ledger, "morison_series_at", places);
  save_entry(ledger, "peak_speeds", peaks_);
}

void MotionMonitor::load(const RunLedger& ledger) {
  if (peaks_.empty()) return;
  std::map<std::size_t, std::size_t> places;
  load_entry(ledger, "morison_series_at", places);
  load_entry(ledger, "peak_speeds", peaks_);
  peaks_.resize(flow_.bodies.size());
  shaken_.clear();
  for (const auto& [body, place] : places)
    if (body < flow_.bodies.size()) shaken_[body].load(ledger.load_series.at(place));
}

}  // namespace ostro
