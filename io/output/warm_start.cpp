#include "io/output/warm_start.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "io/output/resume.hpp"
#include "io/output/snapshots.hpp"
#include "solver/simulation.hpp"

namespace ostro {
namespace {

PlacedField flow_of_checkpoint(const std::filesystem::path& folder, const Execution& execution) {
  const CheckpointSearch search = find_checkpoint(folder);
  if (!search.found)
    throw Error(ExitCode::bad_input, search.faults.empty() ? "there is none" : search.faults[0]);
  Job job = load_job(folder / resolved_case_name, {"initial.from=null"});
  job.flow.execution = {.backend = execution.backend, .threads = execution.threads, .steps_per_pass = 1};
  const Domain domain = job.flow.domain;
  Simulation simulation(std::move(job.flow));
  search.found->restore(simulation);
  return {domain.center_of({}), domain.spacing * Vec3{1, 1, 1}, domain.periodic,
          simulation.field<double>({{{}, domain.cells}})};
}

PlacedField flow_of_last_snapshot(const std::filesystem::path& folder) {
  std::filesystem::path last;
  std::error_code absent;
  for (const auto& entry : std::filesystem::directory_iterator(folder / main_series_name, absent)) {
    const std::string name = entry.path().filename().string();
    if (name.starts_with(main_series_name) && name.ends_with(".vti")) last = std::max(last, entry.path());
  }
  if (last.empty()) throw Error(ExitCode::bad_input, "there is none");
  PlacedField placed = read_image_file(last);
  for (const auto* values : {&placed.field.velocity, &placed.field.pressure})
    if (!std::all_of(values->begin(), values->end(), [](double value) { return std::isfinite(value); }))
      throw Error(ExitCode::bad_input, last.string() + " is of a flow that diverged");
  return placed;
}

bool overlaps(const PlacedField& earlier, const Domain& domain) {
  for (int axis = 0; axis < domain.dimensions; ++axis) {
    const int points = earlier.field.region.extents()[axis];
    const double low = earlier.first_point[axis] - earlier.spacing[axis] / 2;
    const double high = low + points * earlier.spacing[axis];
    // A flow one cell thick is extruded.
    if (points > 1 &&
        (high <= domain.origin[axis] || low >= domain.origin[axis] + domain.cells[axis] * domain.spacing))
      return false;
  }
  return true;
}

}  // namespace

PlacedField read_earlier_flow(const std::filesystem::path& folder, const Case& flow) {
  const Location where{.key = "initial.from"};
  PlacedField earlier;
  try {
    earlier = flow_of_checkpoint(folder, flow.execution);
  } catch (const Error& checkpoint_fault) {
    try {
      earlier = flow_of_last_snapshot(folder);
    } catch (const Error& snapshot_fault) {
      throw Error(
          ExitCode::bad_input,
          fmt::format("{} holds no flow to start from. Name the output folder of a run.\n  checkpoint: {}\n"
                      "  snapshot: {}",
                      folder.string(), checkpoint_fault.what(), snapshot_fault.what()),
          where);
    }
  }
  if (flow.domain.dimensions == 2 && earlier.field.region.extents().z > 1)
    throw Error(ExitCode::bad_input, folder.string() + " holds a 3D flow, and this case is 2D", where);
  if (!overlaps(earlier, flow.domain))
    throw Error(ExitCode::bad_input, "the flow in " + folder.string() + " lies outside this case's domain",
                where);
  return earlier;
}

FlowSample interpolate(const PlacedField& earlier, Vec3 position, double pressure_level) {
  const Domain grid{.cells = earlier.field.region.extents(), .periodic = earlier.periodic};
  Vec3 place;
  for (int axis = 0; axis < 3; ++axis) {
    place[axis] = (position[axis] - earlier.first_point[axis]) / earlier.spacing[axis];
    if (!grid.periodic[axis] || grid.cells[axis] == 1)
      place[axis] = std::clamp(place[axis], 0.0, grid.cells[axis] - 1.0);
  }
  const Int3 base{int(std::floor(place.x)), int(std::floor(place.y)), int(std::floor(place.z))};

  // A hat function one cell wide; then wider ones, for new fluid where the earlier grid had solid.
  for (int reach = 1; reach <= 3; ++reach) {
    FlowSample sum;
    double weights = 0;
    const int side = 2 * reach;
    for (int corner = 0; corner < side * side * side; ++corner) {
      const Int3 offset{corner % side, corner / side % side, corner / side / side};
      const Int3 cell = base + offset - Int3{reach - 1, reach - 1, reach - 1};
      double weight = 1;
      for (int axis = 0; axis < 3; ++axis) weight *= 1 - std::abs(cell[axis] - place[axis]) / reach;
      const auto inside = weight > 0 ? grid.wrap(cell) : std::nullopt;
      if (!inside) continue;
      const std::int64_t number = grid.number_of(*inside);
      if (earlier.field.solid[number] != 0) continue;
      const double* velocity = &earlier.field.velocity[3 * number];
      sum.velocity += weight * Vec3{velocity[0], velocity[1], velocity[2]};
      sum.pressure += weight * earlier.field.pressure[number];
      weights += weight;
    }
    if (weights > 1e-6) return {sum.velocity / weights, sum.pressure / weights};
  }
  return {{}, pressure_level};
}

}  // namespace ostro
