#include "run/species/mixing_monitor.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "run/restart/ledger_entries.hpp"
#include "setup/boundary_view.hpp"
#include "setup/transport/cadence.hpp"

namespace ostro {
namespace {

std::size_t species_in_closed_vessel(const Case& flow) {
  return any_boundary(flow, &BoundaryKind::is_port) ? 0 : flow.species.size();
}

/// The samples lie a thirty-second of the time since a release apart, and cost a few steps each.
Cadence mixing_samples(const RunPlan& plan) {
  const Case& flow = plan.job.flow;
  const std::int64_t unit = plan.schedule.steps_of_finest(48);
  std::set<std::int64_t> steps;
  for (const Species& species : std::span(flow.species).first(species_in_closed_vessel(flow))) {
    const std::int64_t release = release_step(species.release, plan.scaling.units.time_step);
    for (std::int64_t step = release; step < std::int64_t{1} << 40;
         step = (step + std::max(unit, (step - release) / 32)) / unit * unit)
      steps.insert(step);
  }
  return steps.empty() ? Cadence() : Cadence::at({steps.begin(), steps.end()});
}

double variation_of(const ScalarState& state) { return state.deviation / std::abs(state.fluid.mean); }

}  // namespace

MixingMonitor::MixingMonitor(const RunPlan& plan)
    : Monitor(mixing_samples(plan), /*reads_record=*/false),
      plan_(plan),
      samples_(species_in_closed_vessel(plan.job.flow)) {}

void MixingMonitor::sample(Simulation& simulation, const FlowRecord& /*record*/) {
  const std::vector<ScalarFigures> figures = simulation.scalar_figures();
  for (std::size_t species = 0; species < samples_.size(); ++species) {
    const ScalarSpread& fluid = figures[scalar_of(species)].fluid;
    if (std::isfinite(fluid.mean) &&
        simulation.step() >=
            release_step(plan_.job.flow.species[species].release, plan_.scaling.units.time_step))
      samples_[species].push_back({double(simulation.step()), fluid.mean, std::sqrt(fluid.variance)});
  }
}

double MixingMonitor::spread_at(std::size_t species, const Sample& sample, const Sample& last) const {
  const double rate = plan_.job.flow.species[species].decay * plan_.scaling.units.time_step;
  const double mean = last[1] * std::exp(rate * (last[0] - sample[0]));
  return std::hypot(sample[2], sample[1] - mean) / std::abs(mean);
}

MixingMonitor::Finding MixingMonitor::find_mixing_time(std::size_t species, const FlowRecord& record) const {
  const double time_step = plan_.scaling.units.time_step, release = plan_.job.flow.species[species].release;
  const std::int64_t first_step = release_step(release, time_step);
  const ScalarState& state = record.scalars[scalar_of(species)].state;
  if (record.step < first_step)
    return {{}, fmt::format("the run ended before its release at {:g} s", release)};
  if (!(std::abs(state.fluid.mean) > 1e-3 * state.deviation)) return {{}, "its mean is zero, or next to it"};
  const ScalarBalance& balance = state.balance;
  const double supplied = (balance.entering + balance.leaving + std::abs(balance.generating)) * state.time;
  if (supplied > mixed_tolerance * std::abs(state.fluid.mean) * state.fluid_volume)
    return {{}, "a source or a wall still changes it, so it has no final mean"};

  const Sample last{double(record.step), state.fluid.mean, state.deviation};
  double later_step = last[0], later_spread = spread_at(species, last, last);
  if (later_spread > mixed_tolerance)
    return {{}, fmt::format("its standard deviation is still {:.3g} % of its mean", 100 * later_spread)};
  const std::string meaning = fmt::format(
      "from its release until its standard deviation is {:g} % of its mean", 100 * mixed_tolerance);
  for (auto sample = samples_[species].rbegin(); sample != samples_[species].rend(); ++sample) {
    const double step = sample->front(), spread = spread_at(species, *sample, last);
    if (spread > mixed_tolerance) {
      // The spread falls exponentially.
      const double share =
          std::log(spread / mixed_tolerance) / std::log(spread / std::max(later_spread, 1e-9));
      return {(std::lerp(step, later_step, share) - double(first_step)) * time_step, meaning};
    }
    later_step = step, later_spread = spread;
  }
  if (later_step > double(first_step)) return {{}, "it had mixed before the run was resumed"};
  return {0.0, meaning};
}

// Without a supply a species' variance cannot rise again, so one that is within the tolerance stays so.
std::optional<RunStatus> MixingMonitor::ending(const Simulation& simulation,
                                               const RecordSource& present_record) const {
  if (!plan_.job.run.ends_when_mixed || !cadence().is_due(simulation.step())) return std::nullopt;
  for (std::size_t species = 0; species < samples_.size(); ++species) {
    const std::vector<Sample>& samples = samples_[species];
    if (samples.empty() || !(spread_at(species, samples.back(), samples.back()) <= mixed_tolerance))
      return std::nullopt;
  }
  const FlowRecord* record = present_record();
  if (record == nullptr) return RunStatus::diverged;
  double longest = 0;
  for (std::size_t species = 0; species < samples_.size(); ++species) {
    const std::optional<double> time = find_mixing_time(species, *record).time;
    if (!time) return std::nullopt;
    longest = std::max(longest, *time);
  }
  return longest > 0 ? std::optional(RunStatus::converged) : std::nullopt;
}

void MixingMonitor::add_cells(const FlowRecord& record, HistoryCells& cells) const {
  for (std::size_t species = 0; species < samples_.size(); ++species) {
    const double variation =
        record.scalars.empty() ? 0 : variation_of(record.scalars[scalar_of(species)].state);
    cells.after_forces.push_back({"species." + plan_.job.flow.species[species].name + ".variation",
                                  std::isfinite(variation) ? variation : 0});
  }
}

void MixingMonitor::report(Simulation& /*simulation*/, const FlowRecord& record, Summary& summary) const {
  if (plan_.job.run.ends_when_mixed && samples_.empty())
    summary.warnings.emplace_back(
        "run.mixed: only a closed vessel has a mixing time, and this case has ports");
  for (std::size_t species = 0; species < samples_.size(); ++species) {
    ScalarResults& results = summary.scalars[scalar_of(species)];
    const Finding found = find_mixing_time(species, record);
    results.set_detail(below(results.root, {"mixing_time"}), found.time.value_or(NAN));
    results.set_detail(below(results.root, {"mixing_time_is"}), found.meaning);
    results.set_detail(below(results.root, {"variation"}), variation_of(results.state));
    if (plan_.job.run.ends_when_mixed && summary.status == RunStatus::finished && !found.time)
      summary.warnings.push_back(
          fmt::format("run.mixed: {} has no mixing time, since {}. Go on with --resume and a longer "
                      "run.until or run.steps",
                      results.label, found.meaning));
  }
}

void MixingMonitor::save(RunLedger& ledger) const {
  if (!samples_.empty()) save_entry(ledger, "mixing_samples", samples_);
}

void MixingMonitor::load(const RunLedger& ledger) {
  load_entry(ledger, "mixing_samples", samples_);
  samples_.resize(species_in_closed_vessel(plan_.job.flow));
}

}  // namespace ostro
