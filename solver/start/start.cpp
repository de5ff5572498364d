#include "solver/start/start.hpp"

#include <algorithm>

#include "geometry/grid_shape.hpp"
#include "setup/estimate/hydrostatics.hpp"
#include "solver/level_places.hpp"
#include "solver/motion/moving_bodies.hpp"
#include "solver/start/initial_bodies.hpp"

namespace ostro {
namespace {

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

/// Gives the walls of the level's whole box, and the velocity and pressure that the case gives.
PatchArray given_flow(HostGrid& grid, const Level& level) {
  const Case& flow = whole_case(level.flow());
  const Units& units = level.units();
  const VectorExpression velocity = flow.potential_start ? periodic_stream(flow) : flow.initial_velocity;
  const Expression pressure = initial_lattice_pressure(flow, units);
  const bool is_uniform =
      !pressure.uses_position() && std::ranges::none_of(velocity, &Expression::uses_position);
  const auto moments_at = [&, velocity, pressure](Int3 cell) {
    const Vec3 position = level.domain().center_of(cell);
    return lattice_moments({evaluate(velocity, position), pressure(position)}, units);
  };

  PatchArray patch = grid.make_patch(FlowPlane::count, InitialFlow::margin);
  std::fill_n(patch.data, patch.plane_size, solid_mark);
  grid.for_each([&, moments_at, uniform = is_uniform ? moments_at({}) : Moments<double>{}](Int3 cell) {
    if (level.geometry().solid[cell]) return;
    const Moments<double> m = is_uniform ? uniform : moments_at(cell);
    patch(FlowPlane::walls, cell) = 0;
    for (int axis = 0; axis < flow.domain.dimensions; ++axis)
      patch(FlowPlane::velocity + axis, cell) = m.velocity[axis];
    patch(FlowPlane::density, cell) = m.density;
  });
  for (const PlateCell& plate : cells_beside_plates(level)) patch(FlowPlane::walls, plate.cell) = plate.marks;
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

void solve_initial_flow(const Case& flow, InitialFlows levels, std::vector<std::string>& warnings) {
  const Location velocity_key{flow.domain_where.file, 0, "initial.velocity"};
  const PotentialStart found = flow.potential_start ? set_potential_flow(levels) : PotentialStart::moving;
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
  if (flow.developed_start) set_developed_flow(levels);
  const bool by_bernoulli = flow.consistent_pressure && flow.potential_start && levels.size() > 1;
  if (by_bernoulli) set_bernoulli_pressure(levels);
  if (const std::optional<Perturbation>& eddies = flow.perturbation) {
    const Scaling& scaling = levels.front().level.scaling();
    add_perturbation(levels, eddies->amplitude / scaling.units.velocity(),
                     eddies->length.value_or(scaling.reference_length) / scaling.units.spacing, eddies->seed);
  }
  // A potential flow feels no friction, and that of a developed one is balanced by its drive.
  if (flow.consistent_pressure && !by_bernoulli)
    set_consistent_pressure(levels, !flow.potential_start && !flow.developed_start);
}

/// The fluid within a free body counts toward that body's momentum, so it must start at the body's velocity.
void set_flow_with_bodies(Level& level, const BodyFrame& bodies, const MakeFlow& make_flow, bool is_uniform) {
  const bool has_free = std::ranges::any_of(std::span(bodies.shapes, bodies.count), &MovingShape::is_free);
  const MakeFlow with_bodies = [&] {
    return [&, flow_at = make_flow()](Vec3 position) {
      FlowSample sample = flow_at(position);
      const NearBody near = bodies.nearest(to_grid(level.domain(), position), 1);
      if (near.solid_share() > 0 && bodies.shapes[near.index].is_free) {
        sample.velocity +=
            near.solid_share() * (level.units().velocity() * bodies.velocity(near) - sample.velocity);
      }
      return sample;
    };
  };
  set_flow(level, has_free ? with_bodies : make_flow, is_uniform && !has_free);
}

BodyFrame bodies_on_level(const MovingBodies* motion, int level) {
  return motion != nullptr ? motion->host_frame(level) : BodyFrame{};
}

/// `motion` may be null. A potential flow goes round its bodies.
void start_from_solved_flow(Hierarchy& levels, FlowReaders& readers, const MovingBodies* motion,
                            std::vector<std::string>& warnings) {
  const MovingBodies* obstacles = levels.flow().potential_start ? motion : nullptr;
  std::vector<std::vector<PortLink>> links = find_port_links(levels);
  std::deque<HostGrid> grids;
  std::vector<PatchArray> patches;
  std::vector<InitialFlow> initial;
  initial.reserve(levels.size());  // Each points to its parent.
  for (int number = 0; number < levels.size(); ++number) {
    const Level& level = levels[number];
    HostGrid& grid = grids.emplace_back(readers[number].split(), readers[number].grid(), host_threads(level));
    const Patch patch = patches.emplace_back(given_flow(grid, level));
    if (obstacles != nullptr)
      cover_moving_bodies(level, obstacles->host_frame(number), grid, patch, links[number]);
    initial.push_back(
        {level, number > 0 ? &initial[level.plan().parent] : nullptr, grid, patch, links[number]});
  }
  solve_initial_flow(levels.flow(), initial, warnings);

  for (int number = 0; number < levels.size(); ++number) {
    Level& level = levels[number];
    const Patch& patch = patches[number];
    if (obstacles != nullptr) uncover_moving_bodies(initial[number], obstacles->host_frame(number));
    grids[number].refresh_margin(patch, FlowPlane::count);
    const auto make_flow = [&] {
      return [&](Vec3 position) { return sample_patch(patch, level.domain(), level.units(), position); };
    };
    set_flow_with_bodies(level, bodies_on_level(motion, number), make_flow, false);
  }
}

void join_started_levels(Hierarchy& levels) {
  levels.set_debts({});
  levels.refresh_ghosts();
}

}  // namespace

void start_from_case(Hierarchy& levels, FlowReaders& readers, const MovingBodies* motion,
                     std::vector<std::string>& warnings) {
  const Case& flow = levels.flow();
  if (flow.potential_start || flow.developed_start || flow.consistent_pressure || flow.perturbation) {
    start_from_solved_flow(levels, readers, motion, warnings);
  } else {
    for (int number = 0; number < levels.size(); ++number)
      start_from_formulas(levels[number], bodies_on_level(motion, number));
  }
  join_started_levels(levels);
}

void start_from_function(Hierarchy& levels, const FlowAt& flow_at) {
  const FlowAt on_lattice = [&](Vec3 position) {
    FlowSample sample = flow_at(position);
    sample.pressure -= levels.coarsest().units().hydrostatic_pressure(position);
    return sample;
  };
  for (Level& level : levels) set_flow(level, [&] { return FlowAt(std::cref(on_lattice)); });
  join_started_levels(levels);
}

void start_from_formulas(Level& level, const BodyFrame& bodies) {
  const Case& flow = whole_case(level.flow());
  const VectorExpression& velocity = flow.initial_velocity;
  const Expression pressure = initial_lattice_pressure(flow, level.units());
  const auto make_flow = [&] {
    return [velocity, pressure](Vec3 position) {
      return FlowSample{evaluate(velocity, position), pressure(position)};
    };
  };
  set_flow_with_bodies(
      level, bodies, make_flow,
      !pressure.uses_position() && std::ranges::none_of(velocity, &Expression::uses_position));
}

}  // namespace ostro
