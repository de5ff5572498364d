// From a case to a grid that is ready to step.
#include <fmt/format.h>

#include <algorithm>

#include "backend/host/cores.hpp"
#include "geometry/split.hpp"
#include "setup/capabilities.hpp"
#include "setup/scaling_stability.hpp"
#include "solver/level/engine.hpp"
#include "solver/level/memory_check.hpp"
#include "solver/measure/port_gauges.hpp"

namespace ostro {

Simulation::Engine::Engine(Case given, const Progress& progress)
    : flow(std::move(given)), scaling(derive_scaling(flow)), machine(open_machine(flow)) {
  const host::ThreadCount threads(flow.execution.threads);
  const Device& device = *machine.device;
  if (const std::int64_t on_cpus = ranks().total(device.backend() == "cpu" ? 1 : 0);
      on_cpus % ranks().count() != 0) {
    throw Error(ExitCode::machine_failure, fmt::format("{} of the {} ranks have no GPU that works; run with "
                                                       "--backend cuda to see why, or with --backend cpu",
                                                       on_cpus, ranks().count()));
  }
  refuse_hopeless_grid(flow, machine);  // Even its geometry might not fit.

  shares = split_domain(flow.domain, flow.bodies, ranks());
  geometry = voxelize(flow.domain, flow.bodies, lattice_velocities(flow.numerics.lattice),
                      Share{&ranks(), share()}, progress);
  warnings = geometry.warnings;
  stretches = find_stretches(ranks(), share(), geometry.solid);
  plan_memory();
  info = {.backend = device.backend(),
          .device = device.name(),
          .note = machine.note,
          .threads = device.threads(),
          .blocks = storage.blocks,
          .sparse = storage.sparse,
          .updated_cells = volume(flow.domain.cells) - geometry.solid_cells,
          .ranks = ranks().count()};
  build_grid();
  link_blocks();
  allocate_rows();
  choose_windows();
  plan_exchange();
  start_from_case();
  info.bytes = ranks().total(device.allocated_bytes());
}

void Simulation::Engine::plan_memory() {
  GeometryCounts counts = count_geometry(flow, geometry);
  storage = plan_storage(flow, machine, shares, counts.porosity);
  require_built_extents(flow, storage);
  counts.porosity = 1 - double(geometry.solid.count(share())) / double(volume(share().extents()));
  require_memory(flow, machine, storage, counts);
  ranks().barrier();  // No rank takes its memory while another is looking at what is free.
}

void Simulation::Engine::build_grid() {
  Device& device = *machine.device;
  for (const BlockExtent& extent : storage.extents) {
    if (extent.rank == ranks().rank())
      blocks.emplace_back(machine, flow.domain, extent, storage.sparse, geometry.solid);
  }
  fluid.emplace(flow, scaling, machine, blocks);
  if (fluid->medium(0).general) require_general_kernels(machine, {flow.numerics.where.file});
  probes.equip(device, blocks, probe_gauges(flow, geometry, false));
  step_probes.equip(device, blocks, probe_gauges(flow, geometry, true));
  monitored = CellSelection(device, blocks, monitored_cells(ranks(), stretches, geometry.solid));
  monitored_velocities = {device, monitored.size() * flow.domain.dimensions * machine.real_bytes};
}

void Simulation::Engine::link_blocks() {
  const Crossings crossings =
      find_crossings(flow, geometry, machine.velocities, needs_stepped_walls(flow, scaling));
  info.fallback_links = crossings.fallbacks;
  Boundaries& rules = boundaries.emplace(flow, scaling, crossings, geometry.share);
  PortGauges gauges = port_gauges(flow, geometry, crossings, rules);
  port_centers = std::move(gauges.centers);
  ports.equip(*machine.device, blocks, std::move(gauges.gauges));
  for (Block& block : blocks)
    block.set_links(make_block_links(flow, block.extent(), crossings, rules, step_probes.gauges.cells()),
                    rules);
  if (rules.surfaces().size() > most_surfaces) {
    throw Error(ExitCode::bad_input,
                fmt::format("the bodies and their periodic images number more than {}", most_surfaces));
  }
  surfaces = {*machine.device, rules.surfaces()};
}

void Simulation::Engine::plan_exchange() {
  const int width = info.steps_per_pass;
  halos = HaloExchange(machine, ranks(), plan_halos(flow.domain, storage.extents, width, ranks().rank()),
                       width, flow.domain.dimensions - 1, blocks);
}

void Simulation::Engine::allocate_rows() {
  constexpr std::size_t most_steps = 240, most_bytes = 16 << 20;
  const std::size_t signals = boundaries->signals().size(), tallies = boundaries->tally_count();
  const std::size_t row_bytes =
      signals * sizeof(double) + tallies * sizeof(Tally) + step_probes.moments.bytes();
  const std::size_t steps = std::clamp<std::size_t>(most_bytes / std::ranges::max(ranks().each(row_bytes)),
                                                    most_steps_per_pass, most_steps);
  Device& device = *machine.device;
  signal_rows = {device, steps * signals};
  force_rows = {device, steps};
  tally_rows = {device, steps * tallies};
  probe_rows = {device, steps * step_probes.selection.size()};
  row_count = int(steps);
  upload_inputs(most_steps_per_pass);
  device.forget_repeats();
}

}  // namespace ostro
