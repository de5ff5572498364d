#include "run/monitors/wall_means.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <utility>

#include "run/restart/ledger_entries.hpp"

namespace ostro {

WallMeans::WallMeans(const RunPlan& plan, const Settling& settling)
    : Monitor(plan.schedule.walls, false),
      plan_(plan),
      settling_(settling),
      follows_bodies_(plan.schedule.averages_surfaces) {}

void WallMeans::Batch::add(const Batch& later) {
  if (samples == 0) {
    *this = later;
    return;
  }
  samples += later.samples;
  steps += later.steps;
  for (std::size_t k = 0; k < sums.size(); ++k) sums[k] += later.sums[k];
}

const FollowedWalls& WallMeans::walls(const Simulation& simulation) const {
  return walls_ ? *walls_ : walls_.emplace(simulation, follows_bodies_);
}

void WallMeans::sample(Simulation& simulation, const FlowRecord& /*record*/) {
  const std::int64_t step = simulation.step();
  if (step <= plan_.step_at(plan_.job.run.statistics_from.value_or(0))) return;
  if (!measured_frozen_since_ || measured_frozen_since_ != simulation.frozen_since())
    last_measured_ = walls(simulation).measure(simulation);
  measured_frozen_since_ = simulation.frozen_since();
  Batch now{step, 1, cadence().period(), measured_frozen_since_ ? last_measured_ : std::move(last_measured_)};
  // The sums of a checkpoint do not fit if another version placed the sites.
  const auto misfits = [&](const Batch& batch) { return batch.sums.size() != now.sums.size(); };
  std::erase_if(batches_, misfits);
  if (misfits(open_period_)) open_period_ = {};
  for (double& value : now.sums) value *= now.steps;
  open_period_.add(now);
  if (completes_period(step)) keep(std::exchange(open_period_, {}));
}

bool WallMeans::completes_period(std::int64_t step) const {
  const std::optional<Rhythm> rhythm = settling_.rhythm();
  if (!rhythm) return true;
  const double origin = plan_.job.run.statistics_from.value_or(0) / plan_.scaling.units.time_step;
  // A sample stands for the time since the one before, and belongs to the period of that time's end.
  const auto period_of = [&](std::int64_t at) {
    return std::floor((double(at) - 1 - origin) / rhythm->period);
  };
  return period_of(cadence().next_after(step)) > period_of(step);
}

// Each batch starts sqrt(2) times as late as the one before. The oldest two are joined when there are too
// many.
void WallMeans::keep(Batch period) {
  const bool is_new = batches_.empty() ||
                      (!plan_.job.run.statistics_from &&
                       double(period.first_step) >= std::numbers::sqrt2 * double(batches_.back().first_step));
  if (!is_new) return batches_.back().add(period);
  if (batches_.size() + 1 == most_batches) {
    batches_[0].add(batches_[1]);
    batches_.erase(batches_.begin() + 1);
  }
  batches_.push_back(std::move(period));
}

std::optional<WallMeans::Batch> WallMeans::mean_from(double from, const Summary& summary) const {
  if (summary.status == RunStatus::steady || !walls_) return std::nullopt;
  const double start = from / plan_.scaling.units.time_step, window = double(summary.steps) - start;
  Batch mean = batches_.empty() ? open_period_ : Batch();
  // A batch that begins too early is still taken if those after it hold under a third of the window.
  for (auto batch = batches_.rbegin(); batch != batches_.rend(); ++batch) {
    if (double(batch->first_step) < start && mean.samples > 0 && 3 * mean.steps >= window) break;
    mean.add(*batch);
    mean.first_step = batch->first_step;
  }
  if (mean.samples == 0 || mean.sums.size() != walls_->values()) return std::nullopt;
  for (double& value : mean.sums) value /= mean.steps;
  return mean;
}

void WallMeans::report(Simulation& simulation, const FlowRecord& /*record*/, Summary& summary) const {
  const Case& flow = simulation.flow();
  const std::vector<WallFigures> last = survey_walls(simulation);
  const auto y_plus_of = [](const WallFigures& wall) { return YPlus{wall.mean_y_plus, wall.max_y_plus}; };
  for (std::size_t body = 0; body < flow.bodies.size(); ++body)
    summary.bodies[body].y_plus = y_plus_of(last[body]);

  std::vector<WallFigures> means = last;
  if (!batches_.empty() || open_period_.samples > 0) {
    const FollowedWalls& followed = walls(simulation);
    if (const std::optional<Batch> mean =
            mean_from(summary.statistics ? summary.statistics->from : 0, summary))
      means = followed.on_faces(flow, mean->sums);
  }
  for (int face = 0; face < 2 * flow.domain.dimensions; ++face) {
    const std::size_t wall = flow.bodies.size() + face;
    if (last[wall].wetted)
      summary.walls.push_back({face, y_plus_of(last[wall]), last[wall].shear, means[wall].shear});
  }
}

std::optional<SurfaceMeans> WallMeans::on_surface(const Summary& summary, std::size_t body,
                                                  const SurfaceData& last) const {
  if (!follows_bodies_) return std::nullopt;
  const std::optional<BodyStatistics>& statistics = summary.bodies.at(body).statistics;
  const std::optional<Batch> mean = mean_from(statistics ? statistics->from : 0, summary);
  if (!mean || !walls_) return SurfaceMeans{last.stresses, summary.time, 1};
  return SurfaceMeans{walls_->on_surface(plan_.job.flow, body, last, mean->sums),
                      double(mean->first_step) * plan_.scaling.units.time_step, mean->samples};
}

// The open period comes last, and has no sums while it has no samples.
void WallMeans::save(RunLedger& ledger) const {
  std::vector<std::tuple<std::int64_t, std::int64_t, double, std::size_t>> heads;
  ledger.wall_sums.clear();
  const auto store = [&](const Batch& batch) {
    heads.emplace_back(batch.first_step, batch.samples, batch.steps, batch.sums.size());
    ledger.wall_sums.insert(ledger.wall_sums.end(), batch.sums.begin(), batch.sums.end());
  };
  std::ranges::for_each(batches_, store);
  store(open_period_);
  save_entry(ledger, "wall_batches", heads);
  save_entry(ledger, "wall_batches_have_bodies", follows_bodies_);
}

void WallMeans::load(const RunLedger& ledger) {
  std::vector<std::tuple<std::int64_t, std::int64_t, double, std::size_t>> heads;
  bool had_bodies = false;
  load_entry(ledger, "wall_batches", heads);
  load_entry(ledger, "wall_batches_have_bodies", had_bodies);
  batches_.clear();
  open_period_ = {};
  if (heads.empty() || had_bodies != follows_bodies_) return;
  std::span<const double> sums = ledger.wall_sums;
  for (const auto& [first_step, samples, steps, size] : heads) {
    const std::span<const double> own = sums.first(std::min(size, sums.size()));
    batches_.push_back({first_step, samples, steps, {own.begin(), own.end()}});
    sums = sums.subspan(own.size());
  }
  // Samples from before a later statistics.from are dropped.
  const std::int64_t start = plan_.step_at(plan_.job.run.statistics_from.value_or(0));
  if (batches_.back().first_step > start) open_period_ = std::move(batches_.back());
  batches_.pop_back();
  std::erase_if(batches_, [&](const Batch& batch) { return batch.first_step <= start; });
}

}  // namespace ostro
