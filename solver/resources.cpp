#include "solver/resources.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "backend/cpu/machine.hpp"
#include "geometry/split.hpp"
#include "solver/level/memory_check.hpp"

namespace ostro {
namespace {

/// A run is refused above the first share of the free memory, and the grid that is offered takes the second.
constexpr double most_memory_share = 0.97, offered_memory_share = 0.9;

MemoryUse free_memory_of_rank(const Case& flow, const Machine& machine) {
  return {double(machine.device->free_bytes()) / machine.sharers,
          double(cpu::available_memory()) / flow.execution.ranks->count_on_node()};
}

bool fits_in(const MemoryUse& needed, const MemoryUse& free, double share) {
  return needed.device < share * free.device && needed.host < share * free.host;
}

/// As if each rank got an equal box, which needs no geometry.
StoragePlan plan_even_storage(const Case& flow, const Machine& machine, double porosity) {
  return plan_storage(flow, machine, split_domain(flow.domain, flow.execution.ranks->count()), porosity);
}

/// The same flow on a grid with `factor` times as many cells along each axis.
Case on_coarser_grid(Case flow, double factor) {
  flow.domain.spacing /= factor;
  for (int axis = 0; axis < flow.domain.dimensions; ++axis) {
    flow.domain.cells[axis] = std::max(1, int(factor * flow.domain.cells[axis]));
    flow.execution.blocks[axis] = std::min(flow.execution.blocks[axis], flow.domain.cells[axis]);
  }
  return flow;
}

/// The links and the halos do not shrink as the cells do, so this bisects on the whole estimate.
Int3 largest_fitting_grid(const Case& flow, const Machine& machine, const GeometryCounts& geometry,
                          const RunDemands& demands, const MemoryUse& free) {
  double fitting = 0, too_large = 1;
  while ((too_large - fitting) * std::max({flow.domain.cells.x, flow.domain.cells.y, flow.domain.cells.z}) >
         0.25) {
    const double factor = (fitting + too_large) / 2;
    const Case coarser = on_coarser_grid(flow, factor);
    const Int3 cells = coarser.domain.cells;
    bool fits = std::int64_t{cells.y} * cells.z < flow.execution.ranks->count();  // It cannot be split.
    if (!fits) {
      const StoragePlan plan = plan_even_storage(coarser, machine, geometry.porosity);
      const GeometryCounts counts = geometry.refined(factor, flow.domain.dimensions);
      fits = fits_one_index(plan) &&
             fits_in(peak_memory_use(coarser, machine, plan, counts, demands, free.device), free,
                     offered_memory_share);
    }
    (fits ? fitting : too_large) = factor;
  }
  return on_coarser_grid(flow, fitting).domain.cells;
}

std::string decimal_bytes(double bytes) {
  return bytes >= 1e12  ? fmt::format("{:.1f} TB", bytes / 1e12)
         : bytes >= 1e9 ? fmt::format("{:.1f} GB", bytes / 1e9)
                        : fmt::format("{:.0f} MB", bytes / 1e6);
}

void require_fit(const Case& flow, const Machine& machine, const StoragePlan& plan,
                 const GeometryCounts& geometry, const RunDemands& demands) {
  const MemoryUse free = free_memory_of_rank(flow, machine);
  const MemoryUse needed = peak_memory_use(flow, machine, plan, geometry, demands, free.device);
  if (fits_in(needed, free, most_memory_share) && fits_one_index(plan)) return;
  const bool lacks_host_memory =
      needed.device < most_memory_share * free.device && needed.host >= most_memory_share * free.host;
  const bool is_shared = flow.execution.ranks->count() > 1;
  const int dimensions = flow.domain.dimensions;
  throw Error(
      ExitCode::machine_failure,
      fmt::format("a grid of {} cells needs {} of memory{}, and {} has {} free{}; the largest of this shape "
                  "that fits is about {} cells{}",
                  cells_text(flow.domain.cells, dimensions),
                  decimal_bytes(lacks_host_memory ? needed.host : needed.device), is_shared ? " a rank" : "",
                  lacks_host_memory ? "the GPU's host" : machine.device->name(),
                  decimal_bytes(lacks_host_memory ? free.host : free.device), is_shared ? " for each" : "",
                  cells_text(largest_fitting_grid(flow, machine, geometry, demands, free), dimensions),
                  machine.stored_bytes > 2 && !lacks_host_memory ? ", or set numerics.precision: fp16" : ""),
      flow.domain_where);
}

Resources survey_machine(const Case& flow, const RunDemands& demands, bool must_fit) {
  const Machine machine = open_machine(flow);
  const GeometryCounts geometry = sample_geometry(flow);
  const StoragePlan plan = plan_even_storage(flow, machine, geometry.porosity);
  require_built_extents(flow, plan);
  if (must_fit) require_fit(flow, machine, plan, geometry, demands);
  const MemoryUse free = free_memory_of_rank(flow, machine);
  return {.backend = machine.device->backend(),
          .device = machine.device->name(),
          .note = machine.note,
          .needed = peak_memory_use(flow, machine, plan, geometry, demands, free.device),
          .free = free,
          .grid_bytes = std::int64_t(std::min(population_bytes(flow, plan, geometry.porosity), 9e18)),
          .cache_bytes = machine.device->cache_bytes(),
          .resident_bytes = cpu::resident_memory(),
          .peak_resident_bytes = cpu::peak_resident_memory()};
}

}  // namespace

void require_memory(const Case& flow, const Machine& machine, const StoragePlan& plan,
                    const GeometryCounts& geometry) {
  require_fit(flow, machine, plan, geometry, {});
}

void refuse_hopeless_grid(const Case& flow, const Machine& machine) {
  const GeometryCounts least{.porosity = flow.bodies.empty() ? 1.0 : 0.0};
  const StoragePlan plan = plan_even_storage(flow, machine, least.porosity);
  const MemoryUse free = free_memory_of_rank(flow, machine);
  if (fits_in(peak_memory_use(flow, machine, plan, least, {}, free.device), free, 1)) return;
  const GeometryCounts geometry = sample_geometry(flow);
  require_fit(flow, machine, plan_even_storage(flow, machine, geometry.porosity), geometry, {});
}

Resources survey_resources(const Case& flow, const RunDemands& demands) {
  return survey_machine(flow, demands, false);
}

Resources require_resources(const Case& flow, const RunDemands& demands) {
  return survey_machine(flow, demands, true);
}

double measure_copy_bandwidth(const Execution& execution) {
  std::string note;
  return open_device(execution, note)->copy_bandwidth();
}

}  // namespace ostro
