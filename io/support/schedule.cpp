#include "io/support/schedule.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numbers>

#include "geometry/placement.hpp"
#include "setup/estimate/drive_timing.hpp"
#include "setup/estimate/scalar_inputs.hpp"
#include "setup/levels/level_plan.hpp"
#include "setup/levels/spacings.hpp"
#include "solver/measure/field_kinds.hpp"

namespace ostro {
namespace {

/// 24, 48, 240, 480, 960, ...: each divides the next, and the depth of a pass divides them.
int wider_interval(int steps) { return steps == 48 ? 240 : 2 * steps; }

std::int64_t whole_steps(double steps) {
  if (!(steps < 1e18)) return no_step;
  const double nearest = std::round(steps);
  return std::int64_t(std::abs(steps - nearest) <= 1e-6 + 1e-12 * steps ? nearest : std::ceil(steps));
}

bool needs_averages(const Job& job) {
  return !job.averages.profiles.empty() ||
         std::ranges::any_of(field_kinds(job.flow), [&](const FieldKind& kind) {
           return kind.is_time_average &&
                  (std::ranges::count(job.output.fields, kind.name) > 0 ||
                   std::ranges::count(job.output.images, kind.name, &ImageSeries::field) > 0);
         });
}

/// Whether bodies move, and nothing else pulses.
bool only_bodies_pulse(const Case& flow) {
  if (!has_moving_bodies(flow)) return false;
  Case rest = flow;
  std::erase_if(rest.bodies, std::mem_fn(&Body::moves));
  for (std::size_t scalar = 0; scalar < scalar_names(rest).size(); ++scalar)
    if (DriveTiming(rest, scalar).varies()) return false;
  return !DriveTiming(rest).varies();
}

/// From 100 to 400 samples a period. Not set if nothing pulses.
Cadence samples_of_pulse(const Job& job, const Scaling& scaling, bool averages_fields) {
  std::optional<double> period = DriveTiming(job.flow).period();
  for (std::size_t scalar = 0; scalar < scalar_names(job.flow).size() && !period; ++scalar)
    period = DriveTiming(job.flow, scalar).period();
  if (!period && scaling.pulse_frequency == 0) return {};
  const double steps =
      period.value_or(2 * std::numbers::pi / scaling.pulse_frequency) / scaling.units.time_step;
  // The loads of bodies are taken at every step, and the totals swing little as they move. So a few samples
  // do, and a prime number of them keeps out of step with a rotor's blades.
  const double wanted = !only_bodies_pulse(job.flow) ? std::clamp(std::floor(steps / 240), 100.0, 400.0)
                        : averages_fields            ? 37
                                                     : 13;
  const double count = std::min(wanted, std::ceil(steps / 2));
  // The fields' sums weigh all samples alike, so a period must hold a whole number of them.
  if (averages_fields) return Cadence(steps / count);
  // Otherwise each period is sampled at other phases, so that the error of sampling shows in the intervals
  // and averages out. Multiples of 24 steps are the fastest.
  const double widest = 24 * std::floor(steps / count / 24);
  for (double spacing = widest; spacing >= std::max(96.0, widest - 48); spacing -= 24) {
    if (const double drift = std::fmod(steps / spacing, 1.0); drift > 0.2 && drift < 0.8)
      return Cadence(spacing);
  }
  return Cadence(steps / (count + 1 / std::numbers::phi));
}

bool has_varying_scalar_drive(const Case& flow) {
  const auto varies = [](const auto& drive) { return drive.first->uses_time(); };
  for (std::size_t scalar = 0; scalar < scalar_names(flow).size(); ++scalar)
    if (std::ranges::any_of(scalar_drives(flow, scalar), varies)) return true;
  return false;
}

/// The fits of an image's surface, or of a packing's, would take more memory than the flow.
bool has_surface_means(const Job& job) {
  constexpr std::size_t most_averaged_bodies = 100;
  const std::vector<Body>& bodies = job.flow.bodies;
  return job.output.surfaces && !bodies.empty() && bodies.size() <= most_averaged_bodies &&
         !has_image(bodies);
}

/// The cells that all levels update in one step of the finest, with the solid ones.
std::int64_t cells_of_finest_step(const Case& flow) {
  const LevelPlans plans = plan_levels(flow);
  if (plans->size() == 1) return volume(flow.domain.cells);
  std::int64_t updates = 0;
  for (const LevelPlan& plan : *plans) updates += plan.active.count() * plan.substeps();
  return updates / plans->back().substeps();
}

/// Four samples in a reference time, unless a GPU would then spend more than a few per cent on them. Returns
/// the interval in units of 240 steps of the finest level.
double interval_of_walls(const Case& flow, const Scaling& scaling, std::int64_t cells,
                         int steps_between_looks) {
  // The host reads the flow at one cell's area of wall while a GPU updates about this many cells.
  constexpr double updates_for_area = 1e4, share_of_time = 0.04;
  // A step with a wall model takes a GPU as long as this many more cells, and as many more for each area.
  constexpr double modelled_updates = 1e6, modelled_updates_for_area = 150;
  const int finest = plan_levels(flow)->back().halvings;
  const Domain domain = halved(flow.domain, finest);
  double area = 0;
  for (const Body& body : flow.bodies) {
    const Box bounds = bounds_of(body.shape, domain);
    Vec3 size{1, 1, 1};
    for (int axis = 0; axis < domain.dimensions; ++axis)
      size[axis] =
          std::min<double>((bounds.max[axis] - bounds.min[axis]) / domain.spacing, domain.cells[axis]);
    // A round body has about half of the area of the box around it.
    area += domain.dimensions == 2 ? size.x + size.y : size.x * size.y + size.y * size.z + size.z * size.x;
  }
  const bool is_modelled = has_wall_model(flow);
  const double step_updates =
      double(cells) + (is_modelled ? modelled_updates + modelled_updates_for_area * area : 0);
  const double steps = std::max({scaling.reference_time() / scaling.units.time_step * (1 << finest) / 4,
                                 is_modelled ? 0 : steps_between_looks / 4.0,
                                 updates_for_area * area / (share_of_time * step_updates)});
  return std::clamp(std::round(steps / 240), 1.0, 8.0);
}

}  // namespace

std::int64_t steps_for(double seconds, double time_step) { return whole_steps(seconds / time_step); }

Cadence::Cadence(const Span& every, double time_step) {
  if (every.steps) *this = Cadence(double(*every.steps));
  if (every.seconds) *this = Cadence(*every.seconds / time_step);
}

Cadence Cadence::widening(int first, int last) {
  Cadence cadence(last);
  cadence.first_period_ = first;
  return cadence;
}

Cadence Cadence::doubling(int first) {
  Cadence cadence(first);
  cadence.doubles_ = true;
  return cadence;
}

Cadence Cadence::at(std::vector<std::int64_t> steps) {
  Cadence cadence;
  cadence.steps_ = std::move(steps);
  std::ranges::sort(cadence.steps_);
  return cadence;
}

bool Cadence::is_due(std::int64_t step) const {
  if (period_ == 0) return std::ranges::binary_search(steps_, step);
  return step == 0 || next_after(step - 1) == step;
}

std::int64_t Cadence::next_after(std::int64_t step) const {
  if (period_ == 0) {
    const auto next = std::ranges::upper_bound(steps_, step);
    return next == steps_.end() ? no_step : *next;
  }
  if (doubles_) {
    auto interval = std::int64_t(period_);
    while (step / 12 >= 2 * interval) interval *= 2;
    return (step / interval + 1) * interval;
  }
  if (first_period_ > 0) {
    int interval = first_period_;
    while (interval < period_ && step / 10 >= wider_interval(interval)) interval = wider_interval(interval);
    return (step / interval + 1) * interval;
  }
  auto count = std::int64_t(double(step) / period_);
  while (whole_steps(double(count) * period_) <= step) ++count;
  return whole_steps(double(count) * period_);
}

// Powers of two divide each other, as the intervals of a single level do.
int Schedule::steps_of_finest(int steps) const {
  return substeps == 1 ? steps : std::max(int(std::bit_ceil(unsigned(steps))) / substeps, 1);
}

Schedule::Schedule(const Job& job, const Scaling& scaling)
    : substeps(plan_levels(job.flow)->back().substeps()) {
  const double time_step = scaling.units.time_step;
  const std::int64_t cells = cells_of_finest_step(job.flow);

  // A GPU takes some 5 ms for this many cell updates, which is a hundred times the latency of a look.
  constexpr std::int64_t updates_between_looks = 240'000'000;
  int interval = 240;
  while (interval < 3840 && cells * interval < updates_between_looks) interval *= 2;
  // On a tiny grid the whole run is over in moments, and a fine history is worth more than its cost.
  const bool tiny = cells < (1 << 15);
  divergence = Cadence::widening(steps_of_finest(240), steps_of_finest(interval));
  const int first_measurement = tiny ? 24 : job.run.steady || substeps > 1 ? 240 : 1920;
  int last_measurement = std::min(8 * interval, 7680);
  // The history must show the answer to a pulse, which may pass a port in a few reference times.
  if (has_varying_scalar_drive(job.flow)) {
    while (last_measurement > 240 && 4 * last_measurement > scaling.reference_time() / time_step * substeps)
      last_measurement /= 2;
  }
  const Cadence measurements = Cadence::widening(
      steps_of_finest(std::min(first_measurement, last_measurement)), steps_of_finest(last_measurement));
  // These tests grow ever rarer, because each costs about a millisecond and is one more chance to stop by
  // luck.
  if (!job.run.confidence.empty())
    confidence = Cadence::widening(steps_of_finest(240), steps_of_finest(240 << 20));

  steadiness = Cadence::doubling(steps_of_finest(tiny || job.run.steady ? 24 : 240));
  history = Cadence(job.output.history_every, time_step);
  if (!history.is_set()) {
    history = measurements;
    constexpr std::size_t most_plotted_bodies = 16;
    if (!job.flow.bodies.empty() && job.flow.bodies.size() <= most_plotted_bodies) {
      // Vortices are shed every three to six reference times: this gives each some thirty rows or more.
      int steps = substeps == 1 ? 48 : 1;
      while (steps < 7680 && 10 * wider_interval(steps) <= scaling.reference_time() / time_step)
        steps = wider_interval(steps);
      forces = Cadence(steps);
    }
  }

  averages_fields = needs_averages(job);
  samples = Cadence(job.averages.every, time_step);
  if (!samples.is_set()) samples = samples_of_pulse(job, scaling, averages_fields);
  averages_surfaces = has_surface_means(job);
  if (averages_surfaces || has_wall_model(job.flow))
    walls = samples.is_set() &&
                    (job.averages.every.seconds || job.averages.every.steps || !only_bodies_pulse(job.flow))
                ? samples
                : Cadence(steps_of_finest(240) * interval_of_walls(job.flow, scaling, cells, interval));
  const auto is_of_totals = [](const Confidence& target) { return !target.quantity.starts_with("bodies."); };
  if (!samples.is_set() && (averages_fields || std::ranges::any_of(job.run.confidence, is_of_totals))) {
    // Four samples while the fastest fluid passes the reference length. Each costs up to some eight steps.
    const double speed = std::max(scaling.peak_velocity, scaling.reference_velocity);
    const double passage = scaling.reference_length / speed / time_step * substeps;
    samples = Cadence(std::round(24 * std::clamp(std::round(passage / 96), 4.0, 40.0) / substeps));
  }
  if (!samples.is_set()) samples = history;

  if (job.checkpoint.enabled && job.checkpoint.every_steps)
    checkpoint = Cadence(double(*job.checkpoint.every_steps));
  for (std::size_t probe = 0; probe < job.flow.probes.size(); ++probe) {
    const auto& spans = job.output.probe_every;
    const Cadence own = probe < spans.size() ? Cadence(spans[probe], time_step) : Cadence();
    probes.push_back(own.is_set() ? own : history);
  }
}

}  // namespace ostro
