#include "run/startup_table.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "run/monitors/snapshots.hpp"
#include "run/motion_rows.hpp"
#include "setup/capabilities.hpp"
#include "setup/picks/picks.hpp"
#include "setup/transport/cadence.hpp"
#include "solver/measure/field_kinds.hpp"

namespace ostro {
namespace {

std::string share_of_free(std::int64_t needed, std::int64_t free) {
  return "about " + format_bytes(needed) + (free < 0 ? "" : ", of " + format_bytes(free) + " free");
}

std::string describe_memory(const Resources& resources) {
  const MemoryFigures host = host_memory(resources), device = device_memory(resources);
  if (resources.backend == "cpu") return share_of_free(host.needed, host.free);
  return fmt::format("on the GPU {}; on the host {}", share_of_free(device.needed, device.free),
                     share_of_free(host.needed, host.free));
}

/// Counts UTF-8 sequences, not bytes.
std::size_t printed_width(const std::string& text) {
  return std::count_if(text.begin(), text.end(), [](char letter) { return (letter & 0xC0) != 0x80; });
}

std::string describe_scheme(const Case& flow) {
  const Numerics& numerics = flow.numerics;
  std::string text = fmt::format("{}, {}, {}", numerics.lattice, numerics.collision, numerics.precision);
  if (numerics.smagorinsky)
    text += fmt::format(", {} LES with constant {:g}", numerics.is_vreman ? "Vreman" : "Smagorinsky",
                        *numerics.smagorinsky);
  if (has_wall_model(flow)) text += ", wall model";
  if (numerics.derivative_order != 2)
    text += fmt::format(", derivatives of order {}", numerics.derivative_order);
  return text;
}

/// Empty for a start from the case's own expressions.
std::string describe_start(const Job& job) {
  if (job.initial_from) return "from the flow in " + job.initial_from->string();
  const Case& flow = job.flow;
  std::string text;
  if (flow.potential_start) text += ", potential flow";
  if (flow.developed_start) text += ", developed flow";
  if (flow.consistent_pressure) text += ", consistent pressure";
  if (flow.perturbation)
    text += fmt::format(", random eddies of {:g} m/s with seed {}", flow.perturbation->amplitude,
                        flow.perturbation->seed);
  return text.erase(0, 2);
}

std::string describe_early_ends(const RunSettings& run) {
  std::string text = run.steady ? fmt::format(", or until steady to {:g}", *run.steady) : "";
  const char* joint = ", or until";
  for (const Confidence& goal : run.confidence) {
    text += fmt::format("{} {} is known to {:g}{}", std::exchange(joint, " and"), goal.quantity,
                        goal.half_width * (goal.relative ? 100 : 1), goal.relative ? " %" : "");
  }
  return text;
}

/// The run's case.yaml has the values that are too long for a line.
std::string describe_pick(const Pick& pick) {
  constexpr std::size_t longest_value = 100;
  return fmt::format("{}: {} ({})", pick.key, pick.value.size() > longest_value ? "..." : pick.value,
                     pick.reason);
}

/// There are no rows for a single level.
std::vector<TableRow> level_rows(const Resources& resources, std::int64_t steps) {
  if (resources.levels.size() < 2) return {};
  const std::vector<SpacingCells> levels = cells_by_spacing(resources);
  double cells = 0;
  for (const SpacingCells& level : levels) cells += level.cells;
  std::vector<TableRow> rows{
      {"levels",
       fmt::format("{}, with about {:.3g} fluid cells and {:.2g} updates in the whole run; grid, dx, dt and "
                   "tau are the coarsest's",
                   levels.size(), cells, double(steps) * resources.updates_per_step)}};
  for (const SpacingCells& level : levels) {
    rows.push_back(
        {"", fmt::format("{:>11.6g} m {:>10.0f} cells {:>5.1f} % of the updates", level.spacing, level.cells,
                         100 * std::ldexp(level.cells, level.halvings) / resources.updates_per_step)});
  }
  return rows;
}

std::string describe_scalar(const ScalarEstimate& scalar, const char* ratio, const char* unit) {
  const std::string range = fmt::format("expected from {:.5g} to {:.5g}{}", scalar.low, scalar.high, unit);
  if (scalar.diffusivity == 0) return "no diffusion; " + range;
  return fmt::format("{} {:.4g}, Pe {:.4g}, cell Pe {:.3g}; {}, and to settle in about {:.2g} s", ratio,
                     scalar.prandtl, scalar.peclet, scalar.cell_peclet, range, scalar.settling_time);
}

std::vector<TableRow> scalar_rows(const Case& flow, const Scaling& scaling) {
  constexpr std::size_t most_listed = 8;
  if (!has_scalars(flow)) return {};
  std::vector<TableRow> rows;
  if (const BuoyancyEstimate& buoyancy = scaling.buoyancy; buoyancy.length > 0)
    rows.push_back({"Ra", fmt::format("{:.4g} on {:.4g} K and length {:.6g} m", buoyancy.rayleigh,
                                      buoyancy.difference, buoyancy.length)});
  if (flow.heat) rows.push_back({"heat", describe_scalar(scaling.scalars[0], "Pr", " K")});
  for (std::size_t number = 0; number < std::min(flow.species.size(), most_listed); ++number) {
    rows.push_back({number == 0 ? "species" : "",
                    flow.species[number].name + ": " +
                        describe_scalar(scaling.scalars[number + (flow.heat ? 1 : 0)], "Sc", "")});
  }
  if (flow.species.size() > most_listed)
    rows.push_back({"", fmt::format("and {} more", flow.species.size() - most_listed)});
  const TransportCadence cadence = transport_cadence(flow, scaling);
  rows.push_back({"scalars", cadence.interval > 1
                                 ? fmt::format("one step for each {} of the flow's", cadence.interval)
                                 : fmt::format("{} step{} for each of the flow's", cadence.steps,
                                               cadence.steps > 1 ? "s" : "")});
  return rows;
}

}  // namespace

std::vector<SpacingCells> cells_by_spacing(const Resources& resources) {
  std::vector<SpacingCells> sums;
  for (const LevelSize& level : resources.levels) {
    if (sums.empty() || sums.back().halvings != level.halvings)
      sums.push_back({level.halvings, level.spacing});
    sums.back().cells += level.fluid_cells;
  }
  return sums;
}

std::vector<TableRow> startup_table(const Job& job, const Scaling& scaling, const Resources& resources,
                                    std::int64_t free_disk_bytes) {
  const Case& flow = job.flow;
  const Int3 cells = flow.domain.cells;
  const std::int64_t steps = planned_steps(job, scaling);
  const auto estimated = [](bool is_estimate) { return is_estimate ? " (estimated)" : ""; };
  const int ranks = flow.execution.ranks->count();
  std::vector<TableRow> rows{
      {"case",
       flow.name +
           (job.description.empty() ? "" : ": " + job.description.substr(0, job.description.find('\n')))},
      {"grid", fmt::format("{} x {}{} = {} cells", cells.x, cells.y,
                           flow.domain.dimensions == 3 ? fmt::format(" x {}", cells.z) : "", volume(cells))},
      {"scheme", describe_scheme(flow)},
      {"dx", fmt::format("{:.6g} m", scaling.units.spacing)},
      {"dt", fmt::format("{:.6g} s", scaling.units.time_step)},
      {"tau", fmt::format("{:.6g}", scaling.tau)},
      {"Mach", fmt::format("{:.3g} at the peak velocity, {:.4g} m/s", scaling.mach, scaling.peak_velocity)},
      {"Re", fmt::format("{:.6g} on velocity {:.6g} m/s{} and length {:.6g} m{}", scaling.reynolds,
                         scaling.reference_velocity, estimated(scaling.velocity_estimated),
                         scaling.reference_length, estimated(scaling.length_estimated))},
      {"start", describe_start(job)},
      {"run", fmt::format("{} steps, to t = {:.6g} s{}", steps, double(steps) * scaling.units.time_step,
                          describe_early_ends(job.run))},
      {"device", fmt::format("{}: {}{}", resources.backend, resources.device,
                             resources.note.empty() ? "" : " (" + resources.note + ")")},
      {"ranks", ranks == 1
                    ? ""
                    : fmt::format("{}, with {} on this node", ranks, flow.execution.ranks->count_on_node())},
      {"memory", describe_memory(resources)},
      {"disk", share_of_free(estimate_disk_bytes(job, scaling), free_disk_bytes)},
  };
  std::vector<TableRow> picks;
  for (const Pick& pick : all_picks(flow.numerics))
    picks.push_back({picks.empty() ? "picked" : "", describe_pick(pick)});
  rows.insert(std::ranges::find(rows, "run", &TableRow::label), picks.begin(), picks.end());
  const std::vector<TableRow> levels = level_rows(resources, steps);
  rows.insert(std::ranges::find(rows, "scheme", &TableRow::label), levels.begin(), levels.end());
  const std::vector<TableRow> motions = moving_body_rows(flow, scaling);
  rows.insert(std::ranges::find(rows, "start", &TableRow::label), motions.begin(), motions.end());
  const std::vector<TableRow> scalars = scalar_rows(flow, scaling);
  rows.insert(std::ranges::find(rows, "start", &TableRow::label), scalars.begin(), scalars.end());
  std::erase_if(rows, [](const TableRow& row) { return row.value.empty(); });
  return rows;
}

MemoryFigures host_memory(const Resources& resources) {
  const bool is_cpu = resources.backend == "cpu";
  const double more = is_cpu ? resources.needed.device : resources.needed.host;
  const double free = is_cpu ? resources.free.device : resources.free.host;
  return {
      std::max(resources.peak_resident_bytes, resources.resident_bytes + std::int64_t(std::min(more, 9e18))),
      resources.resident_bytes + std::int64_t(free)};
}

MemoryFigures device_memory(const Resources& resources) {
  if (resources.backend == "cpu") return host_memory(resources);
  return {std::int64_t(std::min(resources.needed.device, 9e18)), std::int64_t(resources.free.device)};
}

std::string format_table(const std::vector<TableRow>& rows) {
  std::size_t width = 0;
  for (const TableRow& row : rows) width = std::max(width, printed_width(row.label));
  std::string text;
  for (const TableRow& row : rows)
    text += "  " + row.label + std::string(width + 2 - printed_width(row.label), ' ') + row.value + "\n";
  return text;
}

std::int64_t planned_steps(const Job& job, const Scaling& scaling) {
  const Span& length = job.run.length;
  return length.steps ? *length.steps : steps_for(length.seconds.value_or(0), scaling.units.time_step);
}

std::int64_t estimate_disk_bytes(const Job& job, const Scaling& scaling) {
  const Case& flow = job.flow;
  const auto steps = double(planned_steps(job, scaling));
  const auto times = [&](const Cadence& cadence) {
    return cadence.is_set() ? std::ceil(steps / cadence.period()) + 1 : 1;
  };

  const double value_bytes = flow.numerics.precision == "fp64" ? 8 : 4;
  double cell_bytes = 1;
  for (const FieldKind& kind : field_kinds(job.flow)) {
    if (kind.name != "solid" && std::ranges::count(job.output.fields, kind.name) > 0)
      cell_bytes += kind.components(flow.domain.dimensions) * value_bytes;
  }
  double bytes = 0;
  for (const SnapshotSeries& series : snapshot_series(job, scaling))
    bytes += times(series.cadence) * series.file_bytes(flow, cell_bytes);

  const Schedule schedule(job, scaling);
  constexpr double column_bytes = 16;
  bytes += std::max(times(schedule.history), times(schedule.forces)) * column_bytes *
           (15 + 8 * double(flow.bodies.size()));
  for (std::size_t probe = 0; probe < flow.probes.size(); ++probe)
    bytes += times(schedule.probes[probe]) * double(flow.probes[probe].points.size()) * 8 * column_bytes;

  if (job.checkpoint.enabled) {
    // The folder holds three checkpoints while one is being written. A run with no schedule for them is taken
    // to write one.
    const double copies = job.checkpoint.every_steps || job.checkpoint.every_minutes ? 3 : 1;
    const double scalar_bytes = has_scalars(flow) ? 16 * double(scalar_names(flow).size()) + 8 : 0;
    bytes +=
        copies * double(volume(flow.domain.cells)) * (bytes_per_update(flow.numerics) / 2.0 + scalar_bytes);
  }
  return std::int64_t(std::min(bytes, 1e18));
}

std::int64_t free_disk_bytes(const std::filesystem::path& path) {
  std::error_code unknown;
  const auto space = std::filesystem::space(nearest_existing(path), unknown);
  return unknown ? -1 : std::int64_t(space.available);
}

std::vector<std::string> disk_warnings(const Job& job, const Scaling& scaling, std::int64_t free_bytes) {
  const std::int64_t needed = estimate_disk_bytes(job, scaling);
  if (free_bytes < 0 || needed <= free_bytes) return {};
  return {
      fmt::format("output.every: the output may take {}, and the disk has {} free. Write less often, or thin "
                  "the fields with output.stride",
                  format_bytes(needed), format_bytes(free_bytes))};
}

std::string format_vector(Vec3 vector, int dimensions) {
  return fmt::format("({:.5g}, {:.5g}{})", vector.x, vector.y,
                     dimensions == 3 ? fmt::format(", {:.5g}", vector.z) : "");
}

std::string format_bytes(std::int64_t bytes) {
  constexpr std::array units{"B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"};
  auto amount = double(bytes);
  std::size_t unit = 0;
  for (; amount >= 1024; ++unit) amount /= 1024;
  return fmt::format("{:.{}f} {}", amount, unit > 0 && amount < 100 ? 1 : 0, units.at(unit));
}

std::string format_duration(double seconds) {
  if (seconds < 9.95) return fmt::format("{:.{}f} s", seconds, seconds < 1 ? 2 : 1);
  if (!(seconds < 100 * 3600)) return fmt::format("{:.0f} days", seconds / 86400);
  const auto whole = std::lround(seconds);
  if (whole < 60) return fmt::format("{} s", whole);
  if (whole < 3600) return fmt::format("{} min {:02} s", whole / 60, whole % 60);
  return fmt::format("{} h {:02} min", whole / 3600, whole / 60 % 60);
}

}  // namespace ostro
