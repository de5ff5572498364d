#include "run/monitors/monitors.hpp"

#include <algorithm>

#include "run/monitors/dissipation.hpp"
#include "run/monitors/drive_monitor.hpp"
#include "run/monitors/field_averages.hpp"
#include "run/monitors/marked_rows.hpp"
#include "run/monitors/record_monitors.hpp"
#include "run/monitors/soundness.hpp"
#include "run/monitors/stop_rules.hpp"
#include "run/monitors/wall_means.hpp"
#include "run/motion/departure.hpp"
#include "run/motion/motion_monitor.hpp"
#include "run/results/present_state.hpp"
#include "run/results/trust_checks.hpp"
#include "run/species/mixing_monitor.hpp"

namespace ostro {

template <class Kind, class... Arguments>
Kind& Monitors::add(const Arguments&... arguments) {
  return static_cast<Kind&>(*list_.emplace_back(std::make_unique<Kind>(plan_, arguments...)));
}

// This is the order of the measurements, the columns, the endings and the warnings. A monitor may read those
// before it.
Monitors::Monitors(const RunPlan& plan) : plan_(plan) {
  add<TotalsMonitor>();
  departures_ = &add<DepartureMonitor>();
  settling_ = &add<Settling>();
  add<PortsMonitor>();
  add<DissipationMonitor>();
  add<PermeabilityMonitor>(*settling_);
  statistics_ = &add<RunStatistics>(*settling_);
  add<MotionMonitor>(*statistics_);
  const FieldAverages& averages = add<FieldAverages>(*settling_, *statistics_);
  wall_means_ = &add<WallMeans>(*settling_);
  add<DriveMonitor>();
  scalars_ = &add<ScalarMonitor>();
  scalar_settling_ = &add<ScalarSettling>(*settling_, *scalars_);
  const ScalarStatistics& scalar_means = add<ScalarStatistics>(*settling_, *statistics_, *scalars_);
  add<SteadyStop>(*settling_, *statistics_, *scalar_settling_);
  add<ConfidenceStop>(*settling_, *statistics_, averages, scalar_means);
  add<MixingMonitor>();
  // New monitors go here, since the marked rows copy the columns of all the others.
  add<MarkedRows>(*this);
}

void Monitors::prepare(Simulation& simulation) {
  for (const auto& monitor : list_) monitor->prepare(simulation);
}

void Monitors::observe(const StepRecord& step) {
  for (const auto& monitor : list_) monitor->observe(step);
}

std::int64_t Monitors::next_sample(std::int64_t step) const {
  std::int64_t next = no_step;
  for (const auto& monitor : list_) next = std::min(next, monitor->cadence().next_after(step));
  return next;
}

bool Monitors::needs_record(std::int64_t step) const {
  return std::ranges::any_of(
      list_, [&](const auto& monitor) { return monitor->reads_record() && monitor->cadence().is_due(step); });
}

bool Monitors::measure(Simulation& simulation) {
  if (record_.step == simulation.step()) return true;
  const FlowTotals totals = simulation.totals();
  if (!is_sound(totals, plan_.scaling.units)) return false;
  FlowRecord record{.totals = totals, .step = simulation.step()};
  for (const auto& monitor : list_) monitor->measure(simulation, record);
  if (!are_finite(record.scalars)) return false;
  record_ = std::move(record);
  return true;
}

void Monitors::sample(Simulation& simulation) {
  if (sampled_step_ == simulation.step()) return;
  sampled_step_ = simulation.step();
  for (const auto& monitor : list_)
    if (monitor->cadence().is_due(sampled_step_)) monitor->sample(simulation, record_);
}

std::int64_t Monitors::next_ending_test(std::int64_t step) const {
  std::int64_t next = plan_.last_step;
  for (const auto& monitor : list_) next = std::min(next, monitor->next_ending_test(step));
  return next;
}

std::optional<RunStatus> Monitors::ending(Simulation& simulation) {
  const RecordSource present_record = [&] { return measure(simulation) ? &record_ : nullptr; };
  for (const auto& monitor : list_)
    if (const std::optional<RunStatus> status = monitor->ending(simulation, present_record); status)
      return status;
  return simulation.step() >= plan_.last_step ? std::optional(RunStatus::finished) : std::nullopt;
}

const std::vector<ScalarResults>& Monitors::scalar_outline() const { return scalars_->outline(); }

double Monitors::distance_to_steady() const {
  return std::max(settling_->estimate().distance, scalar_settling_->greatest_distance());
}

HistoryCells Monitors::history_cells() const {
  HistoryCells cells;
  for (const auto& monitor : list_) monitor->add_cells(record_, cells);
  return cells;
}

std::vector<NamedValue> Monitors::flow_values(const Summary& summary) const {
  std::vector<NamedValue> values;
  for (const auto& monitor : list_)
    std::ranges::move(monitor->flow_values(summary), std::back_inserter(values));
  return values;
}

Summary Monitors::summarize(Simulation& simulation, RunStatus status) const {
  Summary summary = present_state(plan_, simulation, record_, status);
  if (status != RunStatus::diverged)
    for (const auto& monitor : list_) monitor->report(simulation, record_, summary);
  summary.flow_values = flow_values(summary);
  const Evidence evidence{plan_.job, plan_.review, *settling_, statistics_->extremes_behind(summary, record_),
                          statistics_->is_growing()};
  summary.trust = judge_trust(summary, evidence, simulation);
  return summary;
}

void Monitors::save(RunLedger& ledger) const {
  ledger.entries.clear();
  for (const auto& monitor : list_) monitor->save(ledger);
}

void Monitors::load(const RunLedger& ledger) {
  for (const auto& monitor : list_) monitor->load(ledger);
  sampled_step_ = ledger.step;
  record_.step = -1;
}

}  // namespace ostro
