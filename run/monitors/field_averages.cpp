#include "run/monitors/field_averages.hpp"

#include <fmt/format.h>

#include <cmath>

#include "run/restart/ledger_entries.hpp"

namespace ostro {

FieldAverages::FieldAverages(const RunPlan& plan, const Settling& settling, const RunStatistics& statistics)
    : Monitor(plan.schedule.averages_fields ? plan.schedule.samples : Cadence()),
      plan_(plan),
      settling_(settling),
      statistics_(statistics) {}

void FieldAverages::prepare(Simulation& simulation) {
  if (!plan_.schedule.averages_fields) return;
  simulation_ = &simulation;
  // This allocates the sums, so that a lack of memory shows now and not hours into the run.
  simulation.add_to_averages();
  simulation.clear_averages();
}

// A sample cannot be taken out of the sums again. So with an automatic start they begin at once, and begin
// anew whenever they prove to hold some of the transient. The last quarter of a run is always kept.
void FieldAverages::sample(Simulation& simulation, const FlowRecord& /*record*/) {
  const std::int64_t step = simulation.step();
  if (step == 0) return;
  const std::optional<Rhythm> rhythm = settling_.rhythm();
  const bool has_period_left =
      !rhythm || rhythm->periods_between(double(step) - cadence().period(), double(plan_.last_step)) > 0;
  if (const std::optional<double> from = plan_.job.run.statistics_from; from) {
    if (step < plan_.step_at(*from)) return;
  } else if (step >= next_transient_test_ && 4 * step <= 3 * plan_.last_step && has_period_left) {
    next_transient_test_ = step + step / 3;
    if (simulation.averaged_samples() > 0 && statistics_.transient_lasted_past(first_sample_step_))
      simulation.clear_averages();
  }
  if (rhythm && !continues_periods(simulation, *rhythm)) return;
  if (simulation.averaged_samples() == 0) first_sample_step_ = step;
  simulation.add_to_averages();
}

// A period is begun only if the run will complete it. If the run is then extended, the sums wait for the
// phase at which they stopped.
bool FieldAverages::continues_periods(const Simulation& simulation, const Rhythm& rhythm) const {
  const auto step = double(simulation.step()), last_step = double(plan_.last_step);
  const double spacing = cadence().period(), summed = double(simulation.averaged_samples()) * spacing;
  if (summed == 0) return step > rhythm.from || rhythm.periods_between(rhythm.from, last_step) == 0;
  if (spacing > rhythm.period / 4) return true;
  const auto phase_of = [&](double steps) { return std::fmod(steps + spacing / 2, rhythm.period); };
  if (phase_of(step - double(first_sample_step_) - summed) > spacing) return false;
  return phase_of(summed) > spacing || rhythm.periods_between(step - spacing, last_step) > 0;
}

bool FieldAverages::are_young(std::int64_t step) const {
  return plan_.schedule.averages_fields && !plan_.job.run.statistics_from &&
         5 * first_sample_step_ > 4 * step;
}

void FieldAverages::report(Simulation& simulation, const FlowRecord& /*record*/, Summary& summary) const {
  if (!plan_.schedule.averages_fields) return;
  const std::int64_t samples = simulation.averaged_samples();
  summary.averages = {samples > 0 ? double(first_sample_step_) * plan_.scaling.units.time_step : summary.time,
                      samples};
  if (samples > 0) {
    for (const PlaneProfile& profile : plan_.job.averages.profiles) {
      summary.profiles.push_back({profile.name, profile.axis, simulation.plane_averages(profile.axis)});
      add_scalar_profiles(summary.profiles.back(), simulation.flow(),
                          [&](int scalar) { return simulation.scalar_plane_averages(scalar, profile.axis); });
    }
  } else if (has_ended(summary.status)) {
    summary.warnings.emplace_back(
        "statistics: the run ended before the first sample, so the averaged fields and profiles are zero. "
        "Go on with --resume and a longer run.until or run.steps");
  }
}

void FieldAverages::save(RunLedger& ledger) const {
  ledger.has_averages = simulation_ != nullptr && simulation_->averaged_samples() > 0;
  save_entry(ledger, "averages_from", first_sample_step_);
  save_entry(ledger, "next_settling_test", next_transient_test_);
  save_entry(ledger, "sample_period", plan_.schedule.samples.period());
}

void FieldAverages::load(const RunLedger& ledger) {
  load_entry(ledger, "averages_from", first_sample_step_);
  load_entry(ledger, "next_settling_test", next_transient_test_);
  const std::int64_t start = plan_.step_at(plan_.job.run.statistics_from.value_or(0));
  if (simulation_ != nullptr && (!ledger.has_averages || first_sample_step_ < start))
    simulation_->clear_averages();
}

std::vector<std::string> check_resumed_averages(const RunLedger& ledger, const RunPlan& plan,
                                                const Simulation& simulation) {
  if (!ledger.has_averages) return {};
  if (simulation.averaged_samples() == 0)
    return {plan.schedule.averages_fields
                ? "statistics.from: the checkpoint's time averages began before it, so they begin anew"
                : "output.fields: no field, image or profile asks for the checkpoint's time averages any "
                  "more, so later checkpoints will not hold them"};
  // Every sample of a field has the same weight, so they must all stand for the same time.
  const double period = plan.schedule.samples.period();
  double saved_period = 0;
  load_entry(ledger, "sample_period", saved_period);
  if (!plan.schedule.averages_fields || saved_period == 0 || std::abs(period - saved_period) <= 1e-9 * period)
    return {};
  throw Error(
      ExitCode::bad_input,
      fmt::format("cannot resume: the time averages have a sample every {:g} steps, and would now get one "
                  "every {:g}. Set statistics.every to {:.12g}, or begin them anew with statistics.from at "
                  "{:.6g} or later",
                  saved_period, period, saved_period * plan.scaling.units.time_step, simulation.time()));
}

}  // namespace ostro
