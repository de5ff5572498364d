#include "run/restart/earlier_flow.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "run/monitors/snapshots.hpp"
#include "run/restart/resume.hpp"
#include "run/restart/stored_numerics.hpp"
#include "solver/measure/field_kinds.hpp"
#include "solver/resources.hpp"
#include "solver/simulation.hpp"

namespace ostro {
namespace {

/// Returns the fault of the first rank that had one, to all. What `attempt` throws, it must throw on every
/// rank or after its last collective call.
std::string fault_of(Ranks& ranks, const std::function<void()>& attempt) {
  std::string fault;
  try {
    attempt();
  } catch (const Error& error) {
    fault = error.what();
  }
  const std::vector<std::size_t> sizes = ranks.each(fault.size());
  const std::vector<char> all = ranks.gather_on_all(std::span<const char>(fault));
  const auto first = std::ranges::find_if(sizes, [](std::size_t size) { return size > 0; });
  return first == sizes.end() ? "" : std::string(all.data(), *first);
}

/// Gives a level's share of a scalar, with NaN where it has no value or the simulation lacks it.
std::vector<double> scalar_of_level(Simulation& simulation, int level, const std::string& name,
                                    const FlowField<double>& flow) {
  std::vector<double> values(flow.solid.size(), NAN);
  if (std::ranges::count(scalar_names(simulation.flow()), name) == 0) return values;
  values = simulation.level_field<double>(level, name, flow.region).values;
  const bool is_temperature = field_kind_named(name, simulation.flow()).is_temperature();
  const std::vector<float> mask =
      is_temperature ? simulation.level_field<float>(level, temperature_mask_name, flow.region).values
                     : std::vector<float>();
  for (std::size_t cell = 0; cell < values.size(); ++cell)
    if (is_temperature ? mask[cell] == 0 : flow.solid[cell] != 0) values[cell] = NAN;
  return values;
}

PlacedField flow_of_level(Simulation& simulation, int level, std::span<const std::string> names) {
  const Domain& domain = simulation.flow_of(level).domain;
  const CellBox share = simulation.shares(level).at(simulation.flow().execution.ranks->rank());
  FlowField<double> field{{share},
                          simulation.level_field<double>(level, "velocity", {share}).values,
                          simulation.level_field<double>(level, "pressure", {share}).values};
  const CellMask& vacant = simulation.vacant(level);
  const LevelPlan& plan = simulation.plan(level);
  for_each_cell(share, [&](Int3 cell) {
    const std::uint8_t inactive = vacant[cell] ? absent_cell : ghost_cell;
    field.solid.push_back(plan.is_active(cell) ? std::uint8_t{vacant[cell]} : inactive);
  });
  std::vector<std::vector<double>> scalars;
  for (const std::string& name : names) scalars.push_back(scalar_of_level(simulation, level, name, field));
  return {domain.center_of({}), domain.spacing * Vec3{1, 1, 1},
          domain.periodic,      std::move(field),
          domain.cells,         std::move(scalars)};
}

/// A stored run may have slid the surface of a body that is not round. Its state fits only a body in place.
void slide_as_stored(const RunLedger& ledger, Case& flow) {
  for (Body& body : flow.bodies) {
    if (!body.motion || ledger.physics.contains("bodies." + body.name + ".motion")) continue;
    body.spin = body.motion->spin;
    body.motion.reset();
  }
}

/// Fills `earlier` from the folder's checkpoint. Returns the reason if it could not.
std::string read_checkpoint_flow(const std::filesystem::path& folder, const Case& flow,
                                 EarlierFlow& earlier) {
  const Execution& execution = flow.execution;
  Ranks& ranks = *execution.ranks;
  CheckpointSearch search;
  Job job;
  std::string fault = fault_of(ranks, [&] {
    search = find_checkpoint(folder, ranks);
    if (!search.found)
      throw Error(ExitCode::bad_input, search.faults.empty() ? "there is none" : search.faults[0]);
    job = load_job(folder / resolved_case_name, {"initial.from=null"}, ranks);
    adopt_numerics(*search.found, job);
    slide_as_stored(search.found->ledger, job.flow);
  });
  if (!fault.empty() || !search.found) return fault;
  job.flow.execution = {
      .backend = execution.backend, .threads = execution.threads, .steps_per_pass = 1, .ranks = &ranks};
  job.flow.execution.gpu = execution.gpu;
  fault = fault_of(ranks, [&] { survey_resources(job.flow); });  // This build may lack the old case's scheme.
  if (!fault.empty()) return fault;
  const auto read = [&, &checkpoint = *search.found] {
    Simulation simulation(job.flow);
    checkpoint.restore(simulation);
    for (int level = 0; level < simulation.level_count(); ++level)
      earlier.grids.push_back(flow_of_level(simulation, level, scalar_names(flow)));
  };
  if (ranks.count() == 1) return fault_of(ranks, read);
  read();  // A rank that failed alone in here could not tell the others.
  return "";
}

/// Passes over the ranks' pieces, which have a second number in their names.
std::string last_snapshot_name(const std::filesystem::path& series) {
  std::string last;
  std::error_code absent;
  for (const auto& entry : std::filesystem::directory_iterator(series, absent)) {
    const std::string name = entry.path().filename().string();
    if (name.starts_with(main_series_name) && std::ranges::count(name, '_') == 1 &&
        (name.ends_with("vti") || name.ends_with(".vtm")))
      last = std::max(last, name);
  }
  return last;
}

/// A snapshot does not tell which solid cells had a temperature. They count if the new case needs them.
void drop_scalars_in_solids(const Case& flow, PlacedField& grid) {
  const bool conducts =
      std::ranges::any_of(flow.bodies, [](const Body& body) { return body.material.has_value(); });
  for (std::vector<double>& values : std::span(grid.scalars).subspan(flow.heat && conducts ? 1 : 0)) {
    for (std::size_t cell = 0; cell < values.size(); ++cell)
      if (grid.field.solid[cell] != 0) values[cell] = NAN;
  }
}

EarlierFlow flow_of_last_snapshot(const std::filesystem::path& folder, const Case& flow) {
  Ranks& ranks = *flow.execution.ranks;
  std::string name = ranks.is_first() ? last_snapshot_name(folder / main_series_name) : "";
  ranks.broadcast(name);
  if (name.empty()) throw Error(ExitCode::bad_input, "there is none");
  const std::filesystem::path file = folder / main_series_name / name;
  const auto own_slab = [&](Int3 points) {
    CellBox slab{{}, points};
    const int axis = points.z >= points.y ? 2 : 1;
    slab.begin[axis] = int(std::int64_t{points[axis]} * ranks.rank() / ranks.count());
    slab.end[axis] = int(std::int64_t{points[axis]} * (ranks.rank() + 1) / ranks.count());
    return slab;
  };
  EarlierFlow earlier{.is_whole = name.ends_with(".vtm")};
  if (earlier.is_whole) {
    earlier.grids = read_level_meshes(file, scalar_names(flow));
  } else {
    earlier.grids.push_back(read_image_file(file, own_slab, scalar_names(flow)));
  }
  for (PlacedField& grid : earlier.grids) {
    drop_scalars_in_solids(flow, grid);
    for (const auto* values : {&grid.field.velocity, &grid.field.pressure})
      if (!std::ranges::all_of(*values, [](double value) { return std::isfinite(value); }))
        throw Error(ExitCode::bad_input, file.string() + " is of a flow that diverged");
  }
  return earlier;
}

bool overlaps(const EarlierFlow& earlier, const Domain& domain) {
  const auto [low, high] = earlier.bounds();
  for (int axis = 0; axis < domain.dimensions; ++axis) {
    // A flow one cell thick is extruded.
    if (earlier.grids.back().points[axis] > 1 &&
        (high[axis] <= domain.origin[axis] ||
         low[axis] >= domain.origin[axis] + domain.cells[axis] * domain.spacing))
      return false;
  }
  return true;
}

}  // namespace

Box EarlierFlow::bounds() const {
  Box box{{HUGE_VAL, HUGE_VAL, HUGE_VAL}, {-HUGE_VAL, -HUGE_VAL, -HUGE_VAL}};
  for (const PlacedField& grid : grids) {
    for (int axis = 0; axis < 3; ++axis) {
      const double low = grid.first_point[axis] - grid.spacing[axis] / 2;
      box.min[axis] = std::min(box.min[axis], low);
      box.max[axis] = std::max(box.max[axis], low + grid.points[axis] * grid.spacing[axis]);
    }
  }
  return box;
}

EarlierFlow read_earlier_flow(const std::filesystem::path& folder, const Case& flow) {
  const Location where{.key = "initial.from"};
  Ranks& ranks = *flow.execution.ranks;
  EarlierFlow earlier;
  if (const std::string checkpoint_fault = read_checkpoint_flow(folder, flow, earlier);
      !checkpoint_fault.empty()) {
    const std::string snapshot_fault =
        fault_of(ranks, [&] { earlier = flow_of_last_snapshot(folder, flow); });
    if (!snapshot_fault.empty())
      throw Error(
          ExitCode::bad_input,
          fmt::format("{} holds no flow to start from. Name the output folder of a run.\n  checkpoint: {}\n"
                      "  snapshot: {}",
                      folder.string(), checkpoint_fault, snapshot_fault),
          where);
  }
  if (flow.domain.dimensions == 2 && earlier.grids.back().points.z > 1)
    throw Error(ExitCode::bad_input, folder.string() + " holds a 3D flow, and this case is 2D", where);
  if (!overlaps(earlier, flow.domain))
    throw Error(ExitCode::bad_input, "the flow in " + folder.string() + " lies outside this case's domain",
                where);
  return earlier;
}

}  // namespace ostro
