#include "run/transport/scalar_settling.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numbers>

#include "run/restart/ledger_entries.hpp"
#include "setup/estimate/prescribed.hpp"

namespace ostro {
namespace {

/// A test costs some ten steps, so these begin further apart than the flow's. With run.steady each falls on
/// one of those.
Cadence scalar_tests(const RunPlan& plan) {
  if (!has_scalars(plan.job.flow)) return {};
  return Cadence::doubling(plan.schedule.steps_of_finest(plan.job.run.steady ? 384 : 480));
}

/// The rate per step at which diffusion, decay and a stream that flushes the domain would settle a scalar.
/// Solids that warm at their true pace slow it down by their capacity.
double own_rate_of_scalar(const Case& flow, const Scaling& scaling, int scalar) {
  const double wave_number = std::numbers::pi / scaling.reference_length;
  const double flushing =
      port_names(flow).empty() ? 0 : scaling.reference_velocity / longest_side(flow.domain);
  const auto rate_at = [&](double diffusivity, double decay) {
    // The scheme's own diffusion, of the order of a hundredth of speed times cell, settles any species.
    diffusivity = std::max(diffusivity, 0.01 * scaling.peak_velocity * scaling.units.spacing);
    return (diffusivity * wave_number * wave_number + flushing + decay) * scaling.units.time_step;
  };
  if (!flow.heat || scalar > 0) {
    const Species& species = flow.species[scalar - (flow.heat ? 1 : 0)];
    return std::max(rate_at(species.diffusivity, species.decay), 1e-12);
  }
  const Material& fluid = flow.heat->fluid;
  double capacity = fluid.capacity();
  for (const Body& body : flow.bodies)
    if (body.material && !flow.heat->has_steady_solids)
      capacity = std::max(capacity, body.material->capacity());
  return rate_at(fluid.diffusivity(), 0) * fluid.capacity() / capacity;
}

/// Whether something supplies the scalar and something else takes it away, at different values.
bool is_sustained(const ScalarState& state, bool decays) {
  double low = decays ? 0 : NAN, high = low;
  bool has_supply = state.balance.generated != 0;
  for (const BoundaryState& boundary : state.boundaries) {
    has_supply =
        has_supply || (boundary.has_supply && (boundary.total != 0 || boundary.flow_into_solids != 0));
    if (!boundary.holds_value && !(boundary.is_port && boundary.volume_flow > 0)) continue;
    low = std::fmin(low, boundary.surface.min);
    high = std::fmax(high, boundary.surface.max);
  }
  const bool has_sink = !std::isnan(low) || state.balance.generated * state.balance.entered < 0;
  return has_sink && (has_supply || high - low > 1e-6 * state.span());
}

}  // namespace

ScalarSettling::ScalarSettling(const RunPlan& plan, const Settling& settling, const ScalarMonitor& monitor)
    : Monitor(scalar_tests(plan), /*reads_record=*/false),
      plan_(plan),
      settling_(settling),
      monitor_(monitor) {
  for (int scalar = 0; scalar < std::ssize(monitor.outline()); ++scalar)
    tracks_.push_back({Steadiness(own_rate_of_scalar(plan.job.flow, plan.scaling, scalar))});
}

void ScalarSettling::sample(Simulation& simulation, const FlowRecord& record) {
  const std::vector<ScalarResults> present =
      record.step == simulation.step() ? record.scalars : monitor_.present_results(simulation);
  if (!are_finite(present)) return;
  for (std::size_t scalar = 0; scalar < tracks_.size(); ++scalar) test(present[scalar], tracks_[scalar]);
  tested_step_ = simulation.step();
}

void ScalarSettling::test(const ScalarResults& results, Track& track) const {
  constexpr double least_change = 1e-10;
  const double step = results.state.time / plan_.scaling.units.time_step, span = step - track.step;
  const bool is_first = track.values.size() != results.quantities.size();
  if (!is_first && !(span > 0)) return;
  track.values.resize(results.quantities.size());
  track.highest_sizes.resize(results.quantities.size());
  double change = 0;
  for (std::size_t number = 0; number < results.quantities.size(); ++number) {
    const ScalarQuantity& quantity = results.quantities[number];
    if (quantity.is_derived || !std::isfinite(quantity.value)) continue;
    // A result that dies away is judged against the size that it had.
    double& highest = track.highest_sizes[number];
    highest = std::fmax(highest, quantity.size);
    if (const double size = std::fmax(quantity.size, 1e-3 * highest); size > 0)
      change = std::max(change, std::abs(quantity.value - track.values[number]) / size);
    track.values[number] = quantity.value;
  }
  track.step = step;
  if (is_first) return;
  track.steadiness.add({.step = step,
                        .span = span,
                        .velocity = change < least_change ? 0 : change,
                        .speed = 1,
                        .round_off = std::max(settling_.noise(), 100 * least_change)});
  track.real_smoothing += span * results.state.real_smoothing;
  track.numerical_smoothing += span * results.state.numerical_smoothing;
}

SteadyEstimate ScalarSettling::estimate(int scalar) const {
  return tracks_[scalar].steadiness.estimate(settling_.timing_of_scalar(scalar).constant_from);
}

bool ScalarSettling::is_steady_at(std::int64_t step) const {
  for (int scalar = 0; scalar < std::ssize(tracks_); ++scalar) {
    if (step != tested_step_) return false;
    const SteadyEstimate found = estimate(scalar);
    if (!(found.distance < plan_.job.run.steady.value_or(0) || found.is_round_off)) return false;
  }
  return true;
}

double ScalarSettling::greatest_distance() const {
  double greatest = 0;
  for (int scalar = 0; scalar < std::ssize(tracks_); ++scalar)
    greatest = std::max(greatest, estimate(scalar).distance);
  return greatest;
}

void ScalarSettling::report(Simulation& /*simulation*/, const FlowRecord& /*record*/,
                            Summary& summary) const {
  for (int scalar = 0; scalar < std::ssize(tracks_); ++scalar) {
    ScalarResults& results = summary.scalars[scalar];
    const ScalarState& state = results.state;
    const Settling::Timing& timing = settling_.timing_of_scalar(scalar);
    ScalarCourse& course = results.course;
    course.has_constant_drive = timing.is_constant_at(summary.steps);
    if (timing.rhythm) course.drive_period = timing.rhythm->period * plan_.scaling.units.time_step;
    course.is_sustained = is_sustained(state, state.balance.decayed != 0);
    course.steadiness = estimate(scalar);

    // A settled field owes nothing to its past. Any other bears all the smoothing that it has undergone.
    const Track& track = tracks_[scalar];
    const bool has_forgotten = course.is_sustained && course.steadiness.is_closing_in;
    const double past = has_forgotten ? 0 : 1, span = std::max(double(summary.steps) - track.step, 1.0);
    const double numerical = past * track.numerical_smoothing + span * state.numerical_smoothing;
    const double widest = track.highest_sizes.empty() ? 0 : track.highest_sizes.front();
    const bool was_uniform =
        state.fluid.max - state.fluid.min <= 1e-3 * state.span() && widest <= 2 * state.span();
    if (numerical > 0 && !was_uniform)
      course.numerical_diffusion = numerical / (past * track.real_smoothing + span * state.real_smoothing);

    const std::optional<double> limit = plan_.job.run.steady;
    const SteadyEstimate& found = course.steadiness;
    if (!limit || summary.status != RunStatus::finished || found.distance < *limit || found.is_round_off)
      continue;
    // A scalar that merely trembles with an unsteady flow needs no warning beside the flow's.
    if (found.change > 0 && found.change < *limit && !settling_.estimate().is_closing_in) continue;
    summary.warnings.push_back(fmt::format(
        "run.steady: the run ended before {} was steady: {}. Go on with --resume and a longer run.until or "
        "run.steps",
        results.label,
        found.is_closing_in
            ? fmt::format("it was up to {:.2g} from its steady state, against {:g}", found.distance, *limit)
        : found.change > 0 ? fmt::format("it still changed by {:.2g} from one test to the next", found.change)
                           : "there were too few tests under a constant drive to tell"));
  }
}

void ScalarSettling::save(RunLedger& ledger) const {
  if (tracks_.empty()) return;
  std::vector<std::array<std::vector<double>, 4>> saved;
  for (const Track& track : tracks_) {
    saved.push_back({std::vector{track.step, track.real_smoothing, track.numerical_smoothing}, track.values,
                     track.highest_sizes});
    track.steadiness.save(saved.back()[3]);
  }
  save_entry(ledger, "scalar_steadiness", saved);
  save_entry(ledger, "scalar_test_step", tested_step_);
}

void ScalarSettling::load(const RunLedger& ledger) {
  std::vector<std::array<std::vector<double>, 4>> saved;
  load_entry(ledger, "scalar_steadiness", saved);
  load_entry(ledger, "scalar_test_step", tested_step_);
  saved.resize(tracks_.size());
  for (std::size_t scalar = 0; scalar < tracks_.size(); ++scalar) {
    Track& track = tracks_[scalar];
    auto& [numbers, values, sizes, changes] = saved[scalar];
    numbers.resize(3);
    track.step = numbers[0];
    track.real_smoothing = numbers[1];
    track.numerical_smoothing = numbers[2];
    track.values = values;
    track.highest_sizes = sizes;
    track.steadiness.load(changes);
  }
}

}  // namespace ostro
