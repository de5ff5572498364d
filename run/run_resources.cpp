#include "run/run_resources.hpp"

#include <algorithm>

#include "io/support/folder.hpp"
#include "io/support/level_grids.hpp"
#include "report/picture/default_series.hpp"
#include "report/picture/slice_layout.hpp"
#include "run/monitors/snapshots.hpp"
#include "run/restart/resume.hpp"
#include "run/startup_table.hpp"
#include "solver/measure/field_kinds.hpp"

namespace ostro {
namespace {

/// FlowField holds a velocity, a pressure and a byte for `solid`.
constexpr double flow_field_bytes(double real_bytes) { return 4 * real_bytes + 1; }

/// A snapshot always reads the plain fields, and drops them first only if it is filtered.
double snapshot_point_bytes(const Job& job, Filter filter) {
  const double real_bytes = job.flow.numerics.precision == "fp64" ? 8 : 4;
  double plain = 0, others = 0;
  for (const FieldKind& kind : field_kinds(job.flow)) {
    if (kind.name == "solid" || std::ranges::count(job.output.fields, kind.name) == 0) continue;
    (kind.name == "velocity" || kind.name == "pressure" ? plain : others) +=
        kind.components(job.flow.domain.dimensions) * real_bytes;
  }
  const double read = flow_field_bytes(real_bytes);
  // The first rank holds all of a refined snapshot, with the values at its corners and their weights.
  if (is_refined(job.flow))
    return job.flow.execution.ranks->count() * (1 + 2.2 * (plain + others + real_bytes));
  return filter == Filter::none ? read + others : std::max(read, 1 + plain + others);
}

/// Every series holds its slice while it waits to be drawn, and one of them is drawn at a time.
double picture_bytes(const Job& job) {
  constexpr double waiting_sample_bytes = 20, drawn_sample_bytes = 28, pixel_bytes = 8;
  const bool has_defaults = job.output.images.empty() && job.output.report;
  double waiting = 0, drawn = 0;
  for (const ImageSeries& series : has_defaults ? picture::default_series(job.flow) : job.output.images) {
    const picture::SliceLayout layout(series, job.flow);
    const double samples = double(layout.across.samples) * layout.up.samples;
    waiting += samples * waiting_sample_bytes;
    drawn = std::max(drawn, samples * drawn_sample_bytes + pixel_bytes * layout.width * layout.height);
  }
  return waiting + drawn;
}

/// A start from a checkpoint sets the earlier run up again. One from a snapshot reads the file's fields.
void add_earlier_run(const std::filesystem::path& folder, const Execution& execution, RunDemands& demands) {
  Ranks& ranks = *execution.ranks;
  std::optional<Case> earlier;
  try {
    earlier = load_job(folder / resolved_case_name, {"initial.from=null"}, ranks).flow;
  } catch (const Error&) {  // The start itself says what is wrong with the folder.
  }
  if (ranks.any(!earlier) || !earlier) return;
  const double cells = double(volume(earlier->domain.cells)) / ranks.count();
  demands.earlier_flow_bytes = cells * flow_field_bytes(sizeof(double));
  const double from_snapshot = demands.earlier_flow_bytes + cells * flow_field_bytes(sizeof(float));
  demands.earlier_run = {.host = from_snapshot};
  if (ranks.any(!path_exists(folder / latest_checkpoint_name))) return;
  earlier->execution = {
      .backend = execution.backend, .steps_per_pass = 1, .ranks = &ranks, .gpu = execution.gpu};
  try {
    demands.earlier_run =
        survey_resources(*earlier,
                         {.checkpoints = true, .largest_snapshot_bytes = flow_field_bytes(sizeof(double))})
            .needed;
  } catch (const Error&) {  // This build lacks the earlier run's kernels, so the start takes its snapshot.
  }
}

RunDemands demands_of(const Job& job) {
  const Scaling scaling = derive_scaling(job.flow);
  const auto& fields = job.output.fields;
  const auto is_derived = [](const std::string& name) { return name != "velocity" && name != "pressure"; };
  const Schedule schedule(job, scaling);
  RunDemands demands{
      .averages = schedule.averages_fields,
      .derives_fields = std::ranges::any_of(fields, is_derived),
      .stream_function = std::ranges::count(fields, "stream_function") > 0 ||
                         std::ranges::count(job.output.images, "stream_function", &ImageSeries::field) > 0,
      .checkpoints = job.checkpoint.enabled,
      .surfaces = job.output.surfaces,
      .surface_means =
          schedule.averages_surfaces && schedule.walls.next_after(0) <= planned_steps(job, scaling),
      .picture_bytes = picture_bytes(job),
      .writer_bytes = 3 << 20};
  // The demands are for each cell of the largest level's box.
  double cells = 0;
  const LevelPlans plans = plan_levels(job.flow);
  for (const LevelPlan& plan : *plans) cells = std::max(cells, double(volume(plan.domain.cells)));
  for (const SnapshotSeries& series : snapshot_series(job, scaling)) {
    const double bytes = snapshot_point_bytes(job, series.filter) * series.cells(job.flow) / cells;
    demands.largest_snapshot_bytes = std::max(demands.largest_snapshot_bytes, bytes);
    demands.snapshot_bytes += bytes;
  }
  if (job.initial_from) add_earlier_run(*job.initial_from, job.flow.execution, demands);
  return demands;
}

}  // namespace

Resources survey_run_resources(const Job& job) { return survey_resources(job.flow, demands_of(job)); }

Resources require_run_resources(const Job& job) { return require_resources(job.flow, demands_of(job)); }

}  // namespace ostro
