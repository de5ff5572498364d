#include "solver/machine.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>

#include "config_grid.h"
#include "geometry/split.hpp"
#include "solver/capabilities.hpp"
#include "solver/resources.hpp"

namespace ostro {
namespace {

/// Below this share of fluid cells, a list of them is faster than the dense grid, and smaller.
constexpr double sparse_porosity = 0.5;

[[noreturn]] void refuse_in_this_build(const std::string& need, const Location& where) {
  const std::string made_for = config::case_name;
  throw Error(
      ExitCode::bad_input,
      fmt::format("this build{} lacks {}; the preset `release` runs every case: cmake --preset release && "
                  "cmake --build --preset release",
                  made_for.empty() ? "" : ", made for the case " + made_for + ",", need),
      where);
}

std::string cells_text(Int3 cells, int dimensions) {
  return dimensions == 2 ? fmt::format("[{}, {}]", cells.x, cells.y)
                         : fmt::format("[{}, {}, {}]", cells.x, cells.y, cells.z);
}

bool fits_one_index(const StoragePlan& plan) {
  return std::ranges::all_of(plan.extents, [](const BlockExtent& block) {
    const Int3 cells = block.layout.cells;
    return volume({round_up(cells.x, 32), cells.y, cells.z}) < most_cells_in_a_block;
  });
}

void split_into_blocks(const Case& flow, std::span<const CellBox> shares, StoragePlan& plan) {
  const Domain& domain = flow.domain;
  for (int axis = 0; axis < domain.dimensions; ++axis) {
    plan.blocks[axis] = std::max(1, flow.execution.blocks[axis]);
    if (plan.blocks[axis] <= domain.cells[axis]) continue;
    throw Error(ExitCode::bad_input,
                fmt::format("{} blocks along {} need as many cells, and there are {}; ask for fewer",
                            plan.blocks[axis], "xyz"[axis], domain.cells[axis]),
                {flow.execution.where.file, flow.execution.where.line, "execution.blocks"});
  }
  const int last = domain.dimensions - 1;
  plan.extents = plan_blocks(domain, shares, plan.blocks, plan.halo_width);
  while (!fits_one_index(plan) && plan.blocks[last] < std::min(domain.cells[last], 1024)) {
    plan.blocks[last] = std::min(2 * plan.blocks[last], domain.cells[last]);
    plan.extents = plan_blocks(domain, shares, plan.blocks, plan.halo_width);
  }

  const Int3 fixed{config::cells_x, config::cells_y, config::cells_z};
  for (const BlockExtent& block : plan.extents) {
    for (int axis = 0; axis < 3; ++axis) {
      if (fixed[axis] == 0 || fixed[axis] == block.layout.cells[axis]) continue;
      refuse_in_this_build(
          "kernels for blocks of " + cells_text(block.layout.cells, domain.dimensions) + " cells",
          flow.domain_where);
    }
  }
}

}  // namespace

std::unique_ptr<Device> open_device(const Execution& execution, std::string& note) {
  if (execution.backend == Backend::cuda) return open_gpu(execution.ranks->rank_on_node());
  if (execution.backend == Backend::automatic && built_with_cuda()) {
    try {
      return open_gpu(execution.ranks->rank_on_node());
    } catch (const Error& error) {
      note = fmt::format("running on the CPU: {}", error.what());
    }
  }
  const char* target = std::getenv("OSTRO_CPU_TARGET");
  return open_cpu(execution.threads, target != nullptr ? target : "");
}

Machine open_machine(const Case& flow) {
  Machine machine;
  machine.device = open_device(flow.execution, machine.note);
  const Numerics& numerics = flow.numerics;
  const auto sets = kernel_sets();
  const auto set = std::ranges::find_if(sets, [&](const KernelSet& candidate) {
    return candidate.lattice == numerics.lattice && candidate.collision == numerics.collision &&
           candidate.precision == numerics.precision && candidate.target == machine.device->target();
  });
  if (set == sets.end()) {
    refuse_in_this_build(
        fmt::format("kernels for {} {} {}", numerics.lattice, numerics.collision, numerics.precision),
        {numerics.where.file, 0, "numerics"});
  }
  machine.stepper = set->make_stepper(*machine.device);
  machine.has_fuller_kernels = set->has_fuller_kernels;
  machine.fields = set->make_field_kernels(*machine.device);
  machine.velocities = lattice_velocities(numerics.lattice);
  machine.directions = int(machine.velocities.size());
  machine.stored_bytes = bytes_per_update(numerics) / (2 * machine.directions);
  machine.real_bytes = std::max(4, machine.stored_bytes);
  return machine;
}

void require_fuller_kernels(const Machine& machine, const Location& where) {
  if (!machine.has_fuller_kernels)
    refuse_in_this_build("kernels for a force, an eddy viscosity or this sponge", where);
}

StoragePlan plan_storage(const Case& flow, const Machine& machine, std::span<const CellBox> shares,
                         double porosity, double own_porosity) {
  const Execution& execution = flow.execution;
  StoragePlan plan;
  // Only the listed kernel reads a force for each cell.
  const bool force_field = std::ranges::any_of(flow.acceleration, &Expression::uses_position);
  plan.sparse = force_field || execution.storage == Storage::sparse ||
                (execution.storage == Storage::automatic && porosity < sparse_porosity);
  plan.halo_width = plan.sparse                    ? 1
                    : execution.steps_per_pass > 0 ? std::min(execution.steps_per_pass, most_steps_per_pass)
                                                   : machine.stepper->promising_depths().back();
  split_into_blocks(flow, shares, plan);

  const double two_buffers = bytes_per_update(flow.numerics);
  const double list_entry = sizeof(CellKey) + sizeof(RestingLinks) +
                            (force_field ? flow.domain.dimensions * machine.real_bytes : 0);
  const double masks = 0.75;
  double bytes = 0;
  for (const BlockExtent& block : plan.extents) {
    if (block.rank != execution.ranks->rank()) continue;
    const GridLayout& layout = block.layout;
    bytes += plan.sparse
                 ? double(volume(layout.cells)) * (own_porosity * (two_buffers + list_entry) + masks)
                 : double(volume({layout.pitch(), layout.cells.y, layout.cells.z})) * (two_buffers + masks);
  }
  plan.bytes = std::int64_t(std::min(bytes, 9e18));
  return plan;
}

StoragePlan estimate_storage(const Case& flow, const Machine& machine, double porosity) {
  return plan_storage(flow, machine, split_domain(flow.domain, flow.execution.ranks->count()), porosity,
                      porosity);
}

std::int64_t free_bytes_of_rank(const Case& flow, const Machine& machine) {
  return machine.device->free_bytes() / machine.device->sharers(flow.execution.ranks->count_on_node());
}

void require_memory(const Case& flow, const Machine& machine, const StoragePlan& plan) {
  const auto free = double(free_bytes_of_rank(flow, machine)), needed = double(plan.bytes);
  if (needed < 0.97 * free && fits_one_index(plan)) return;
  const Domain& domain = flow.domain;
  const double shrink = std::pow(std::min(1.0, 0.9 * free / needed), 1.0 / domain.dimensions);
  const bool is_shared = flow.execution.ranks->count() > 1;
  Int3 fitting;
  for (int axis = 0; axis < 3; ++axis) fitting[axis] = std::max(1, int(shrink * domain.cells[axis]));
  throw Error(
      ExitCode::machine_failure,
      fmt::format(
          "a grid of {} cells needs {:.1f} GB of memory{}, and {} has {:.1f} GB free{}; the largest of "
          "this shape that fits is about {} cells{}",
          cells_text(domain.cells, domain.dimensions), needed / 1e9, is_shared ? " a rank" : "",
          machine.device->name(), free / 1e9, is_shared ? " for each" : "",
          cells_text(fitting, domain.dimensions),
          machine.stored_bytes > 2 ? ", or set numerics.precision: fp16" : ""),
      flow.domain_where);
}

Resources survey_resources(const Case& flow, double porosity) {
  const Machine machine = open_machine(flow);
  return {machine.device->backend(),
          machine.device->name(),
          machine.note,
          estimate_storage(flow, machine, porosity).bytes,
          free_bytes_of_rank(flow, machine),
          machine.device->cache_bytes()};
}

void require_resources(const Case& flow, double porosity) {
  const Machine machine = open_machine(flow);
  require_memory(flow, machine, estimate_storage(flow, machine, porosity));
}

double measure_copy_bandwidth(const Execution& execution) {
  std::string note;
  return open_device(execution, note)->copy_bandwidth();
}

}  // namespace ostro
