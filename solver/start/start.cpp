#include "solver/start/start.hpp"

#include <algorithm>
#include <exception>

#include "setup/estimate/hydrostatics.hpp"
#include "solver/level/link_memory.hpp"
#include "solver/start/initial_flow.hpp"

namespace ostro {
namespace {

/// The sample's pressure leaves out the hydrostatic one, so it is converted as if it were at the datum.
Moments<double> lattice_moments(const FlowSample& sample, const Units& units) {
  const Vec3 u = sample.velocity / units.velocity();
  return {units.density_deviation_of(sample.pressure, units.datum), {u.x, u.y, u.z}};
}

std::vector<PortLink> port_links(std::span<const Block> blocks, const Boundaries& boundaries,
                                 std::span<const Int3> velocities) {
  std::vector<PortLink> ports;
  for (const Block& block : blocks) {
    for (std::size_t k = 0; k < block.links().links.size(); ++k) {
      const Link link = block.links().links[k];
      if (link.tallied == 0 || link.direction == 0 || !boundaries.surfaces()[link.surface].is_port) continue;
      const Int3 c = velocities[link.direction];
      const bool is_far = LinkRule(link.rule) == LinkRule::far_field;
      if (is_far && dot(c, c) > 1) continue;
      ports.push_back({block.extent().stored.begin + block.extent().layout.cell_of(link.cell), c,
                       LinkRule(link.rule) == LinkRule::pressure,
                       boundaries.first_value(link, block.links().terms[k]), is_far});
    }
  }
  return ports;
}

/// The components of a far field's stream along periodic axes, which no potential has.
VectorExpression periodic_stream(const Case& flow) {
  VectorExpression stream;
  for (const BoundaryView& far : boundaries_with(flow, &BoundaryKind::is_far_field)) {
    for (int axis = 0; axis < flow.domain.dimensions; ++axis) {
      if (flow.domain.periodic[axis]) stream.at(axis) = (*far.waveform)(0) * far.value[axis](far.center, 0);
    }
  }
  return stream;
}

/// Gives the walls, and the velocity and pressure that the case gives.
PatchArray given_flow(HostGrid& grid, const Case& flow, const Units& units, const CellMask& solid,
                      std::span<const PlateCell> plates) {
  PatchArray patch = grid.make_patch(FlowPlane::count, InitialFlow::margin);
  std::fill_n(patch.data, patch.plane_size, solid_mark);
  grid.for_each([&, velocity = flow.potential_start ? periodic_stream(flow) : flow.initial_velocity,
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

/// `position` is the centre of a cell of the patch, or of its periodic image.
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

Start::Start(Level& level, FlowReader& reader)
    : level_(level),
      reader_(reader),
      threads_(level.device().backend() == "cpu" ? level.device().threads()
                                                 : open_cpu(level.flow().execution.threads)->threads()) {}

void Start::from_case(std::vector<std::string>& warnings) {
  const Case& flow = level_.flow();
  if (flow.potential_start || flow.developed_start || flow.consistent_pressure || flow.perturbation)
    return from_solved_flow(warnings);
  from_formulas();
}

void Start::from_function(const FlowAt& flow_at) {
  const FlowAt on_lattice = [&](Vec3 position) {
    FlowSample sample = flow_at(position);
    sample.pressure -= level_.units().hydrostatic_pressure(position);
    return sample;
  };
  set_populations([&] { return FlowAt(std::cref(on_lattice)); }, false);
}

void Start::from_formulas() {
  const VectorExpression& velocity = level_.flow().initial_velocity;
  const Expression pressure = initial_lattice_pressure(level_.flow(), level_.units());
  const auto make_flow = [&] {
    return [velocity, pressure](Vec3 position) {
      return FlowSample{evaluate(velocity, position), pressure(position)};
    };
  };
  set_populations(make_flow,
                  !pressure.uses_position() && std::ranges::none_of(velocity, &Expression::uses_position));
}

void Start::from_solved_flow(std::vector<std::string>& warnings) {
  const Case& flow = level_.flow();
  const Units& units = level_.units();
  HostGrid grid(reader_.split(), reader_.grid(), threads_);
  const PatchArray patch = given_flow(grid, flow, units, level_.geometry().solid, reader_.plates());
  const std::vector<PortLink> links =
      port_links(level_.blocks(), level_.boundaries(), level_.machine().velocities);
  const InitialFlow initial{grid, patch, links};

  const Location velocity_key{flow.domain_where.file, 0, "initial.velocity"};
  const PotentialStart found = flow.potential_start ? set_potential_flow(initial) : PotentialStart::moving;
  if (found == PotentialStart::no_way_out && !flow.numerics.automatic.start) {
    throw Error(ExitCode::bad_input,
                "there is no potential flow, since some of the inflow has no way out; make one boundary a "
                "pressure outlet, or give the initial velocity",
                velocity_key);
  }
  if (found == PotentialStart::at_rest && !has_free_stream(flow) && !flow.numerics.automatic.start) {
    warnings.push_back(locate(velocity_key,
                              "no inlet lets fluid in at t = 0, so the potential flow is at rest; it takes "
                              "the place of a ramp, and needs an inlet of given velocity or flow rate"));
  }
  if (flow.developed_start) set_developed_flow(initial, flow, level_.scaling(), level_.geometry());
  if (const std::optional<Perturbation>& eddies = flow.perturbation) {
    add_perturbation(initial, eddies->amplitude / units.velocity(),
                     eddies->length.value_or(level_.scaling().reference_length) / units.spacing,
                     eddies->seed);
  }
  // A potential flow feels no friction, and that of a developed one is balanced by its drive.
  if (flow.consistent_pressure)
    set_consistent_pressure(
        initial, flow, units,
        flow.potential_start || flow.developed_start ? 0 : flow.viscosity / units.viscosity());

  grid.refresh_margin(patch, FlowPlane::count);
  set_populations(
      [&] { return [&](Vec3 position) { return sample_patch(patch, flow.domain, units, position); }; },
      false);
}

void Start::set_populations(const MakeFlow& make_flow, bool is_uniform) {
  level_.restart_at(0, std::vector<Tally>(level_.last_tallies().size()));
  FieldKernels& kernels = *level_.machine().fields;
  for (std::size_t number = 0; number < level_.blocks().size(); ++number) {
    const FieldView view = level_.view(number);
    // The gradients of the owned cells need one more layer of cells.
    const CellBox cells = common_cells(with_margin(view.owned, {1, 1, 1}), {{}, view.layout.cells});
    const Int3 size = cells.extents();
    std::vector<Moments<double>> moments(
        is_uniform ? 1 : std::min<std::int64_t>(volume(size), std::max(1 << 20, size.x)));
    const DeviceArray<Moments<double>> staged(level_.device(), moments.size());
    for_each_slab(cells, is_uniform ? volume(size) : std::ssize(moments), [&](const CellBox& slab) {
      if (is_uniform) {
        moments[0] = lattice_moments(make_flow()({}), level_.units());
      } else {
        evaluate_moments(level_.blocks()[number], slab, make_flow, moments);
      }
      staged.upload(moments);
      kernels.stage_moments(view, slab, staged.data(), is_uniform);
    });
    kernels.initialise(view, level_.scaling().tau);
    level_.device().wait();
  }
  LinkMemory().put_into(level_.boundary_memory());
  level_.refresh_halos();
}

/// Fills in the moments of the fluid cells of `box`, which is a box of the block's cells.
void Start::evaluate_moments(const Block& block, const CellBox& box, const MakeFlow& make_flow,
                             std::span<Moments<double>> moments) const {
  const Domain& domain = level_.domain();
  const Int3 size = box.extents();
  std::exception_ptr failure;
#pragma omp parallel for num_threads(threads_) schedule(static)
  for (int thread = 0; thread < threads_; ++thread) {
    try {
      const FlowAt flow_at = make_flow();
      for (auto k = int(volume(size) * thread / threads_); k < volume(size) * (thread + 1) / threads_; ++k) {
        const Int3 cell = box.begin + Int3{k % size.x, k / size.x % size.y, k / size.x / size.y};
        if (!block.is_fluid(cell)) continue;
        const Int3 in_domain = domain.wrap(block.extent().stored.begin + cell).value_or(cell);
        moments[k] = lattice_moments(flow_at(domain.center_of(in_domain)), level_.units());
      }
    } catch (...) {
#pragma omp critical
      failure = std::current_exception();
    }
  }
  if (failure) std::rethrow_exception(failure);
}

}  // namespace ostro
