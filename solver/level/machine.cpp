#include "solver/level/machine.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>

#include "backend/cpu/machine.hpp"
#include "boundary/immersed_wall.hpp"
#include "config_grid.h"
#include "setup/capabilities.hpp"
#include "solver/physics/cut_walls.hpp"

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
}

/// The ranks of a machine count on from the GPU that the user names, and round again after the last.
std::unique_ptr<Device> open_rank_gpu(const Execution& execution) {
  const int count = count_gpus(), first = execution.gpu.value_or(0);
  if (first >= count) {
    throw Error(
        ExitCode::bad_input,
        fmt::format("there is no GPU {}: this process sees {}, and they are counted from 0", first, count),
        {execution.where.file, 0, "execution.gpu"});
  }
  return open_gpu((first + execution.ranks->rank_on_node()) % count);
}

/// The best instruction set that both this processor and this build have.
std::string best_cpu_target() {
  if (const char* named = std::getenv("OSTRO_CPU_TARGET")) return named;
  for (const std::string& target : cpu::supported_targets()) {
    if (std::ranges::count(kernel_sets(), target, &KernelSet::target) > 0) return target;
  }
  return {};
}

}  // namespace

std::unique_ptr<Device> open_device(const Execution& execution, std::string& note) {
  const bool is_automatic = execution.backend == Backend::automatic;
  if (execution.backend == Backend::cuda || (is_automatic && execution.gpu)) return open_rank_gpu(execution);
  if (is_automatic && built_with_cuda()) {
    try {
      return open_rank_gpu(execution);
    } catch (const Error& error) {
      note = fmt::format("running on the CPU: {}", error.what());
    }
  }
  return open_cpu(execution.threads, best_cpu_target());
}

// A scheduler may show each rank one GPU, which every rank then calls number 0.
int count_sharers(Ranks& ranks, const std::optional<GpuIdentity>& gpu) {
  const auto own = gpu.value_or(GpuIdentity{}).uuid;
  const auto all = ranks.each(own);
  return gpu ? int(std::ranges::count(all, own)) : ranks.count_on_node();
}

Machine open_machine(const Case& flow) {
  Machine machine;
  machine.device = open_device(flow.execution, machine.note);
  machine.sharers = count_sharers(*flow.execution.ranks, identify_gpu(*machine.device));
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
  machine.has_general_kernels = set->has_general_kernels;
  machine.fields = set->make_field_kernels(*machine.device);
  machine.velocities = lattice_velocities(numerics.lattice);
  machine.directions = int(machine.velocities.size());
  machine.values = stored_values(numerics);
  machine.stores_moments = stores_moments(numerics);
  machine.stored_bytes = bytes_per_update(numerics) / (2 * machine.values);
  machine.real_bytes = std::max(4, machine.stored_bytes);
  return machine;
}

void require_general_kernels(const Machine& machine, const Location& where) {
  if (!machine.has_general_kernels)
    refuse_in_this_build("kernels for a force, an eddy viscosity or this sponge", where);
}

// A moving body's force on a cell depends on all the cells of that cell's markers.
int reach_of_step(const Case& flow) {
  return (has_wall_model(flow) ? wall_model_reach : 1) + (has_moving_bodies(flow) ? marker_width - 1 : 0);
}

StoragePlan plan_storage(const Case& flow, const Machine& machine, std::span<const CellBox> shares,
                         double porosity) {
  const Execution& execution = flow.execution;
  StoragePlan plan;
  if (machine.stores_moments) {
    plan.halo_width = reach_of_step(flow);
    split_into_blocks(flow, shares, plan);
    return plan;
  }
  plan.sparse = execution.storage == Storage::sparse ||
                (execution.storage == Storage::automatic && porosity < sparse_porosity);
  plan.halo_width = plan.sparse || has_moving_bodies(flow) ? reach_of_step(flow)
                    : execution.steps_per_pass > 0 ? std::min(execution.steps_per_pass, most_steps_per_pass)
                                                   : machine.stepper->promising_depths().back();
  split_into_blocks(flow, shares, plan);
  return plan;
}

bool fits_one_index(const StoragePlan& plan) {
  return std::ranges::all_of(plan.extents, [](const BlockExtent& block) {
    const Int3 cells = block.layout.cells;
    return volume({round_up(cells.x, 32), cells.y, cells.z}) < most_cells_in_a_block;
  });
}

void require_built_extents(const Case& flow, const StoragePlan& plan) {
  const Int3 fixed{config::cells_x, config::cells_y, config::cells_z};
  for (const BlockExtent& block : plan.extents) {
    for (int axis = 0; axis < 3; ++axis) {
      if (fixed[axis] == 0 || fixed[axis] == block.layout.cells[axis]) continue;
      refuse_in_this_build(
          "kernels for blocks of " + cells_text(block.layout.cells, flow.domain.dimensions) + " cells",
          flow.domain_where);
    }
  }
}

std::string cells_text(Int3 cells, int dimensions) {
  return dimensions == 2 ? fmt::format("[{}, {}]", cells.x, cells.y)
                         : fmt::format("[{}, {}, {}]", cells.x, cells.y, cells.z);
}

}  // namespace ostro
