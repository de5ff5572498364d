// Setting the flow at step 0.
#include <algorithm>
#include <exception>

#include "setup/capabilities.hpp"
#include "setup/hydrostatics.hpp"
#include "solver/level/engine.hpp"
#include "solver/level/link_memory.hpp"
#include "solver/measure/analysis.hpp"
#include "solver/start/initial_flow.hpp"

namespace ostro {
namespace {

using FlowSource = std::function<FlowSample(Vec3)>;

int host_threads(const Device& device, const Case& flow) {
  return device.backend() == "cpu" ? device.threads() : open_cpu(flow.execution.threads)->threads();
}

/// The pressures of a start are less the hydrostatic one, as at the datum.
Moments<double> lattice_moments(const FlowSample& sample, const Units& units) {
  const Vec3 u = sample.velocity / units.velocity();
  return {units.density_deviation_of(sample.pressure, units.datum), {u.x, u.y, u.z}};
}

/// Of the fluid cells of `box`, a box of the block's cells.
void evaluate_moments(const Block& block, const CellBox& box, const Domain& domain, const Units& units,
                      const std::function<FlowSource()>& make_source, int threads,
                      std::span<Moments<double>> moments) {
  const Int3 size = box.extents();
  std::exception_ptr failure;
#pragma omp parallel for num_threads(threads) schedule(static)
  for (int thread = 0; thread < threads; ++thread) {
    try {
      const FlowSource source = make_source();
      for (auto k = int(volume(size) * thread / threads); k < volume(size) * (thread + 1) / threads; ++k) {
        const Int3 cell = box.begin + Int3{k % size.x, k / size.x % size.y, k / size.x / size.y};
        if (!block.is_fluid(cell)) continue;
        const Int3 in_domain = domain.wrap(block.extent().stored.begin + cell).value_or(cell);
        moments[k] = lattice_moments(source(domain.center_of(in_domain)), units);
      }
    } catch (...) {
#pragma omp critical
      failure = std::current_exception();
    }
  }
  if (failure) std::rethrow_exception(failure);
}

std::vector<PortLink> port_links(std::span<const Block> blocks, const Boundaries& boundaries,
                                 std::span<const Int3> velocities) {
  std::vector<double> signals(boundaries.signals().size());
  boundaries.signals().evaluate(0, signals);
  std::vector<PortLink> ports;
  for (const Block& block : blocks) {
    for (std::size_t k = 0; k < block.links().links.size(); ++k) {
      const Link link = block.links().links[k];
      if (link.tallied == 0 || link.direction == 0 || !boundaries.surfaces()[link.surface].is_port) continue;
      const LinkTerms& terms = block.links().terms[k];
      ports.push_back({block.extent().stored.begin + block.extent().layout.cell_of(link.cell),
                       velocities[link.direction], LinkRule(link.rule) == LinkRule::pressure,
                       terms.amplitude * signals[terms.signal]});
    }
  }
  return ports;
}

/// The walls, and the velocity and pressure that the case gives.
PatchArray given_flow(HostGrid& grid, const Case& flow, const Units& units, const CellMask& solid,
                      std::span<const PlateCell> plates) {
  PatchArray patch = grid.make_patch(FlowPlane::count, InitialFlow::margin);
  std::fill_n(patch.data, patch.plane_size, solid_mark);
  grid.for_each([&, velocity = flow.potential_start ? VectorExpression{} : flow.initial_velocity,
                 pressure = initial_lattice_pressure(flow, units)](Int3 cell) {
    if (solid[cell]) return;
    const Vec3 position = flow.domain.center_of(cell);
    const Moments<double> m = lattice_moments({evaluate(velocity, position), pressure(position)}, units);
    patch(FlowPlane::walls, cell) = 0;
    for (int axis = 0; axis < flow.domain.dimensions; ++axis)
      patch(FlowPlane::velocity + axis, cell) = m.velocity[axis];
    patch(FlowPlane::density, cell) = m.density;
  });
  for (const PlateCell& plate : plates) patch(FlowPlane::walls, plate.cell) = plate.marks;
  grid.refresh_margin(patch);
  return patch;
}

/// At a cell's centre, or that of its periodic image.
FlowSample sample_patch(const Patch& patch, const Domain& domain, const Units& units, Vec3 position) {
  Int3 cell;
  for (int axis = 0; axis < domain.dimensions; ++axis) {
    cell[axis] = int((position[axis] - domain.origin[axis]) / domain.spacing);
    if (cell[axis] < patch.box.begin[axis]) cell[axis] += domain.cells[axis];
    if (cell[axis] >= patch.box.end[axis]) cell[axis] -= domain.cells[axis];
  }
  const Neighbourhood at(patch, cell);
  return {units.velocity() *
              Vec3{at(FlowPlane::velocity), at(FlowPlane::velocity + 1), at(FlowPlane::velocity + 2)},
          units.pressure_of(at(FlowPlane::density), units.datum)};
}

}  // namespace

void Simulation::Engine::start(const std::function<FlowSource()>& make_source, bool uniform) {
  step = 0;
  last_tallies.assign(boundaries->tally_count(), Tally{});
  if (fluid->field_varies_in_time()) fluid->fill_zones(blocks, 0);
  const FlowSource source = make_source();
  const int threads = host_threads(*machine.device, flow);

  for (std::size_t number = 0; number < blocks.size(); ++number) {
    const Block& block = blocks[number];
    // The owned cells' gradients need one more. Halos then get their owners' values.
    const CellBox cells =
        common_cells(with_margin(view(number).owned, {1, 1, 1}), {{}, block.extent().layout.cells});
    const Int3 size = cells.extents();
    std::vector<Moments<double>> moments(
        uniform ? 1 : std::min<std::int64_t>(volume(size), std::max(1 << 20, size.x)));
    const DeviceArray<Moments<double>> staged(*machine.device, moments.size());
    for_each_slab(cells, uniform ? volume(size) : std::int64_t(moments.size()), [&](const CellBox& slab) {
      if (uniform) moments[0] = lattice_moments(source({}), scaling.units);
      if (!uniform) evaluate_moments(block, slab, flow.domain, scaling.units, make_source, threads, moments);
      staged.upload(moments);
      machine.fields->stage_moments(view(number), slab, staged.data(), uniform);
    });
    machine.fields->initialise(view(number), scaling.tau);
    machine.device->wait();
  }
  LinkMemory().put_into(blocks, current);
  uploaded_rows = 0;
  refresh_halos();
  initial_density_sum = sums().density;
  compare_monitored(true);
}

void Simulation::Engine::start_from_case() {
  const Units& units = scaling.units;
  if (!flow.potential_start && !flow.consistent_pressure && !flow.perturbation) {
    const Expression pressure = initial_lattice_pressure(flow, units);
    return start(
        [&] {
          return [velocity = flow.initial_velocity, pressure](Vec3 position) {
            return FlowSample{evaluate(velocity, position), pressure(position)};
          };
        },
        !pressure.uses_position() && std::ranges::none_of(flow.initial_velocity, &Expression::uses_position));
  }

  Analysis& tools = analysis_of(*this);
  HostGrid grid(tools.split, tools.grid, host_threads(*machine.device, flow));
  const PatchArray patch = given_flow(grid, flow, units, geometry.solid, tools.host_plates);
  const std::vector<PortLink> links =
      port_links(blocks, *boundaries, lattice_velocities(flow.numerics.lattice));
  const InitialFlow initial{grid, patch, links};

  const Location velocity_key{flow.domain_where.file, 0, "initial.velocity"};
  const PotentialStart found = flow.potential_start ? set_potential_flow(initial) : PotentialStart::moving;
  if (found == PotentialStart::no_way_out && !flow.numerics.automatic.start) {
    throw Error(ExitCode::bad_input,
                "there is no potential flow, since some of the inflow has no way out; make one boundary a "
                "pressure outlet, or give the initial velocity",
                velocity_key);
  }
  if (found == PotentialStart::at_rest && !flow.numerics.automatic.start) {
    warnings.push_back(locate(velocity_key,
                              "no inlet lets fluid in at t = 0, so the potential flow is at rest; it takes "
                              "the place of a ramp, and needs an inlet of given velocity or flow rate"));
  }
  if (const std::optional<Perturbation>& eddies = flow.perturbation) {
    add_perturbation(initial, eddies->amplitude / units.velocity(),
                     eddies->length.value_or(scaling.reference_length) / units.spacing, eddies->seed);
  }
  // A potential flow feels no friction.
  if (flow.consistent_pressure)
    set_consistent_pressure(initial, flow, units,
                            flow.potential_start ? 0 : flow.viscosity / units.viscosity());

  grid.refresh_margin(patch, FlowPlane::count);
  start([&] { return [&](Vec3 position) { return sample_patch(patch, flow.domain, units, position); }; },
        false);
}

void Simulation::start_from(const FlowSource& flow_at) {
  const FlowSource on_lattice = [&](Vec3 position) {
    FlowSample sample = flow_at(position);
    sample.pressure -= scaling().units.hydrostatic_pressure(position);
    return sample;
  };
  engine_->start([&] { return FlowSource(std::cref(on_lattice)); }, false);
}

}  // namespace ostro
