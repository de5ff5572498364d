#include "run/monitors/stop_rules.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "setup/motion/stirring.hpp"

namespace ostro {
namespace {

constexpr const char* how_to_go_on = "Go on with --resume and a longer run.until or run.steps";

double wanted_interval(const Confidence& target, double mean) {
  return target.half_width * (target.relative ? std::abs(mean) : 1);
}

std::string describe_shortfall(const ConfidenceResult& result) {
  if (result.is_met()) return "was tight enough, but had not been settled for long enough to trust";
  if (!std::isfinite(result.interval)) return "had too few samples for an error bar";
  return fmt::format("was {:.6g} +- {:.2g}, against +- {:.2g}", result.mean, result.interval, result.wanted);
}

}  // namespace

std::optional<RunStatus> SteadyStop::ending(const Simulation& simulation,
                                            const RecordSource& /*present_record*/) const {
  const std::int64_t step = simulation.step();
  if (settling_.is_steady_at(step) && scalars_.is_steady_at(step) && !statistics_.is_growing())
    return RunStatus::steady;
  // What released bodies leave behind in the fluid only dies away.
  if (const std::optional<double> limit = plan_.job.run.steady;
      limit && step > 0 && settling_.cadence().is_due(step) && has_released_bodies(plan_.job.flow) &&
      statistics_.have_come_to_rest(*limit, step) && scalars_.is_steady_at(step))
    return RunStatus::steady;
  return std::nullopt;
}

void SteadyStop::report(Simulation& /*simulation*/, const FlowRecord& /*record*/, Summary& summary) const {
  const std::optional<double> limit = plan_.job.run.steady;
  if (!limit || summary.status != RunStatus::finished) return;
  const SteadyEstimate estimate = settling_.estimate();
  if (settling_.has_body_in_motion()) {
    summary.warnings.push_back(
        has_released_bodies(plan_.job.flow)
            ? fmt::format("run.steady: the run ended before the bodies had come to rest. {}", how_to_go_on)
            : "run.steady: a flow is not steady while a body moves through it. To stop once a mean is known, "
              "name it in run.confidence");
    return;
  }
  // The scalars say so themselves if the run was waiting for them.
  if (!summary.scalars.empty() && (estimate.distance < *limit || estimate.is_round_off) &&
      scalars_.greatest_distance() >= *limit)
    return;
  const std::string state =
      estimate.is_closing_in
          ? fmt::format("it was up to {:.2g} from its steady state, against {:g}", estimate.distance, *limit)
          : fmt::format("it still changed by {:.2g} from one test to the next", estimate.change);
  summary.warnings.push_back(
      fmt::format("run.steady: the run ended before the flow was steady: {}. {}", state, how_to_go_on));
}

ConfidenceStop::ConfidenceStop(const RunPlan& plan, const Settling& settling, const RunStatistics& statistics,
                               const FieldAverages& averages, const ScalarStatistics& scalars)
    : plan_(plan), settling_(settling), statistics_(statistics), averages_(averages), scalars_(scalars) {
  if (tests_.is_set()) sources_ = mean_quantities(plan.job.flow);
}

// Where the fields of a pulsing flow are averaged, the run may end only with a whole period of samples.
bool ConfidenceStop::is_test_due(const Simulation& simulation) const {
  const std::int64_t step = simulation.step();
  if (step == 0 || !tests_.is_set()) return false;
  const std::optional<Rhythm> rhythm = plan_.schedule.averages_fields ? settling_.rhythm() : std::nullopt;
  if (!rhythm) return tests_.is_due(step);
  const double spacing = plan_.schedule.samples.period();
  return plan_.schedule.samples.is_due(step) &&
         std::fmod((double(simulation.averaged_samples()) + 0.5) * spacing, rhythm->period) <= spacing;
}

std::optional<RunStatus> ConfidenceStop::ending(const Simulation& simulation,
                                                const RecordSource& present_record) const {
  if (!is_test_due(simulation)) return std::nullopt;
  const FlowRecord* record = present_record();
  if (record == nullptr) return RunStatus::diverged;
  if (!averages_.are_young(simulation.step()) && is_confident(*record)) return RunStatus::converged;
  return std::nullopt;
}

MeanEstimate ConfidenceStop::estimate(const Confidence& target, const FlowRecord& record,
                                      const SampledSeries& totals, std::optional<double> from) const {
  if (const auto source = sources_.find(target.quantity); source != sources_.end())
    return statistics_.estimate(source->second, totals, from);
  return scalars_.estimate(target.quantity, record, from).value_or(MeanEstimate());
}

bool ConfidenceStop::is_confident(const FlowRecord& record) const {
  const SampledSeries totals = statistics_.with_sample(record.step, record);
  const double end = totals.end();
  const std::optional<double> from = statistics_.given_start(end);
  if (end <= totals.begin() || (plan_.job.run.statistics_from && !from)) return false;
  // A record that is short against the flow's own time scale may be smooth by chance. In a creeping flow that
  // scale is the viscous one.
  const Scaling& scaling = plan_.scaling;
  const double reference_steps = wake_steps(plan_.job.flow, scaling);
  const std::optional<Rhythm> rhythm = settling_.rhythm();
  const double shortest_record =
      std::max(20 * reference_steps * std::min(scaling.reynolds, 1.0), rhythm ? 2 * rhythm->period - 1 : 0);
  if (end < std::max(shortest_record, settling_.earliest_end()) || statistics_.is_growing()) return false;
  // A mean says nothing of a drive that is still to change.
  if (!settling_.is_stationary_at(end)) return false;
  // A tunnel picks its own targets, which are forces, so it must also wait for its temperatures and species.
  if (plan_.job.flow.is_tunnel && !scalars_.are_within(0.02, record)) return false;
  return std::ranges::all_of(plan_.job.run.confidence, [&](const Confidence& target) {
    const auto is_tight = [&](const MeanEstimate& found) {
      return found.signal.interval < wanted_interval(target, found.signal.mean) && !found.is_growing;
    };
    const MeanEstimate settled = estimate(target, record, totals, from);
    if (!is_tight(settled)) return false;
    // A transient that seems to last past the middle may not be over, so the whole second half must pass too.
    if (!from && settled.from > end / 2)
      return end / 2 >= shortest_record && is_tight(estimate(target, record, totals, end / 2));
    return end - settled.from >= shortest_record;
  });
}

void ConfidenceStop::report(Simulation& /*simulation*/, const FlowRecord& record, Summary& summary) const {
  if (!tests_.is_set() || !summary.statistics) return;
  const SampledSeries totals = statistics_.with_sample(summary.steps, record);
  const std::optional<double> from = statistics_.given_start(double(summary.steps));
  for (const Confidence& target : plan_.job.run.confidence) {
    const SignalStatistics found = estimate(target, record, totals, from).signal;
    summary.confidence.push_back(
        {target.quantity, found.mean, found.interval, wanted_interval(target, found.mean)});
    if (summary.status == RunStatus::finished)
      summary.warnings.push_back(fmt::format("run.confidence: when the run ended, the mean of {} {}. {}",
                                             target.quantity, describe_shortfall(summary.confidence.back()),
                                             how_to_go_on));
  }
}

}  // namespace ostro
