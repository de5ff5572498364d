#include "setup/estimate/periodic_flow.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "geometry/placement.hpp"
#include "geometry/wall_volume.hpp"
#include "setup/capabilities.hpp"
#include "setup/estimate/cell_network.hpp"
#include "setup/estimate/passage.hpp"
#include "setup/estimate/prescribed.hpp"
#include "setup/estimate/survey.hpp"

namespace ostro {
namespace {

/// A 2D channel has no turbulence of its own, and keeps only waves that grow. They do from Re 5772 on the
/// peak speed and the half-height (Orszag 1971, J. Fluid Mech. 50, 689), which is this on the hydraulic
/// diameter.
constexpr double unstable_reynolds_in_2d = 15400;
/// No duct is turbulent under this friction Reynolds number.
constexpr double lowest_friction_reynolds = 60;
/// The drag of whatever faces the flow, over its area and the dynamic pressure.
constexpr double frontal_drag_coefficient = 0.5;

int main_axis_of(Vec3 direction) {
  int axis = 0;
  for (const int other : {1, 2})
    if (std::abs(direction[other]) > std::abs(direction[axis])) axis = other;
  return axis;
}

/// A body that runs the whole length of the domain is a wall of the duct.
bool has_anything_to_trip(const Case& flow, Vec3 direction) {
  const int axis = main_axis_of(direction);
  const Box box = bounds_of(Voxels{}, flow.domain);
  const auto stands_in_flow = [&](const Body& body) {
    if (!body.is_obstacle()) return body.is_image();
    const Box bounds = bounds_of(body.shape, flow.domain);
    const double length = bounds.max[axis] - bounds.min[axis];
    return length < box.max[axis] - box.min[axis] - flow.domain.spacing / 2;
  };
  return any_boundary(flow, &BoundaryKind::is_port) || std::ranges::any_of(flow.bodies, stands_in_flow);
}

/// An oblique duct joins its images only if the periods are exact, so a grid that keeps them may be larger.
Domain coarse_periodic_grid(const Case& flow) {
  Domain domain = flow.domain;
  for (int axis = 0; axis < 3 && flow.bodies.empty(); ++axis)
    if (domain.periodic[axis]) domain.cells[axis] = 1;
  const double usual_cells = domain.dimensions == 2 ? 2e4 : 1e5, most_cells = 40 * usual_cells;
  const double stride = std::pow(double(volume(domain.cells)) / usual_cells, 1.0 / domain.dimensions);
  if (stride <= 1) return domain;
  int common = 0;
  for (int axis = 0; axis < domain.dimensions; ++axis) common = std::gcd(common, domain.cells[axis]);
  const int parts = int(std::ceil(common / stride));
  Domain coarse = domain;
  coarse.spacing *= double(common) / parts;
  for (int axis = 0; axis < domain.dimensions; ++axis)
    coarse.cells[axis] = domain.cells[axis] / common * parts;
  return double(volume(coarse.cells)) <= most_cells ? coarse : coarsened(domain, stride);
}

/// Solves lap(w) = -1 as estimate_passage does, but with the walls where they cut the links, so that thin and
/// inclined ones count too. Lengths are in cells until the end.
PeriodicPassage measure_periodic_passage(const Case& flow, const Domain& grid, int flow_axis) {
  const Voxelization geometry =
      voxelize(grid, flow.bodies, lattice_velocities(grid.dimensions == 2 ? "D2Q9" : "D3Q19"));
  std::vector<std::int32_t> numbers(volume(grid.cells));
  std::int32_t count = 0;
  for_each_cell({{}, grid.cells},
                [&](Int3 cell) { numbers[grid.number_of(cell)] = geometry.solid[cell] ? -1 : count++; });

  std::vector<double> grounds(count);
  std::vector<std::array<bool, 6>> is_cut(count);
  double fluid = count, area = 0, grains = 0, frontal_area = 0;
  for (const WallSliver& sliver : wall_slivers(geometry)) {
    const std::int32_t number = numbers[grid.number_of(sliver.link.cell)];
    is_cut[number].at(sliver.face) = true;
    grounds[number] += 1 / std::max(double{sliver.link.fraction}, 0.05);
    fluid += sliver.volume;
    area += sliver.area;
    grains += sliver.area * flow.bodies[sliver.link.body].finish.roughness;
    frontal_area += sliver.face == 2 * flow_axis ? 1 : 0;
  }
  CellNetwork network;
  for_each_cell({{}, grid.cells}, [&](Int3 cell) {
    const std::int32_t number = numbers[grid.number_of(cell)];
    for (int face = 0; number >= 0 && face < 2 * grid.dimensions; ++face) {
      if (is_cut[number].at(face)) continue;
      Int3 beyond = cell;
      beyond[face / 2] += face % 2 == 0 ? -1 : 1;
      if (const std::optional<Int3> next = grid.wrap(beyond)) {
        const std::int32_t other = numbers[grid.number_of(*next)];
        if (face % 2 == 1 && other >= 0) network.couplings.push_back({number, other, 1});
      } else if (flow.faces[face].kind().is_wall()) {
        grounds[number] += 2;
        area += 1;
        grains += flow.faces[face].finish.roughness;
      }
    }
  });
  if (area == 0) return {};

  const std::vector<double> profile = network.solve(grounds, std::vector<double>(count, 1), 1e-2);
  const double square = grid.spacing * grid.spacing;
  return {.diameter = 4 * fluid / area * grid.spacing,
          .mean_conductance = std::accumulate(profile.begin(), profile.end(), 0.0) / fluid * square,
          .peak_conductance = std::ranges::max(profile) * square,
          .frontal_density = frontal_area / (fluid * grid.spacing),
          .roughness = grains / area};
}

/// The mean speed of a turbulent duct, by Colebrook (1939, J. Inst. Civ. Eng. 11, 133). It holds for other
/// sections than a circle on the laminar equivalent diameter of Jones (1976, J. Fluids Eng. 98, 173).
double turbulent_mean_speed(const PeriodicPassage& passage, double friction_velocity, double viscosity) {
  const double diameter = 32 * passage.mean_conductance / passage.diameter, root_of_8 = std::sqrt(8.0);
  const double smooth = 2.51 * viscosity / (root_of_8 * friction_velocity * diameter);
  const double rough = passage.roughness / (3.7 * diameter);
  return friction_velocity * root_of_8 * std::max(-2 * std::log10(smooth + rough), 1.0);
}

/// The friction velocity at which a law of friction gives the speed.
template <class SpeedAt>
double friction_velocity_for(double speed, const SpeedAt& speed_at) {
  double low = 0, high = speed;
  for (int halving = 0; halving < 40 && speed > 0; ++halving) {
    const double middle = (low + high) / 2;
    (speed_at(middle) < speed ? low : high) = middle;
  }
  return high;
}

}  // namespace

std::optional<PeriodicFlow> periodic_drive(const Case& flow) {
  const Domain& domain = flow.domain;
  const auto along_periods = [&](Vec3 vector) {
    for (int axis = 0; axis < 3; ++axis)
      if (axis >= domain.dimensions || !domain.periodic[axis]) vector[axis] = 0;
    return vector;
  };
  bool is_constant = !any_boundary(flow, &BoundaryKind::is_port);
  Vec3 force;
  for (int axis = 0; axis < domain.dimensions; ++axis) {
    is_constant = is_constant && flow.acceleration[axis].is_constant();
    if (is_constant && domain.periodic[axis]) force[axis] = flow.acceleration[axis]();
  }
  std::vector<Vec3> walls;
  for (int number = 0; number < 2 * domain.dimensions; ++number) {
    const Face& face = flow.faces[number];
    if (!face.kind().is_wall()) continue;
    const bool is_uniform =
        std::ranges::all_of(face.velocity, &Expression::is_constant) && face.waveform.is_constant();
    is_constant = is_constant && is_uniform;
    walls.push_back(is_uniform ? along_periods(face.waveform(0) * evaluate(face.velocity, {})) : Vec3{});
  }
  for (const Body& body : flow.bodies) walls.push_back(along_periods(body.velocity));
  if (!flow.bulk_velocity && !is_constant) return std::nullopt;

  Vec3 along = flow.bulk_velocity.value_or(force);
  if (along == Vec3{} && !walls.empty())
    along = std::ranges::max(walls, {}, [](Vec3 wall) { return norm(wall); });
  if (!(norm(along) > 0)) return std::nullopt;
  PeriodicFlow drive{.direction = along / norm(along),
                     .mean_speed = norm(flow.bulk_velocity.value_or(Vec3{}))};
  drive.acceleration = flow.bulk_velocity ? 0 : norm(force);
  if (!walls.empty()) {
    const auto speed_of = [&](Vec3 wall) { return dot(wall, drive.direction); };
    drive.slowest_wall = speed_of(std::ranges::min(walls, {}, speed_of));
    drive.fastest_wall = speed_of(std::ranges::max(walls, {}, speed_of));
  }
  return drive;
}

std::optional<PeriodicPassage> survey_periodic_passage(const Case& flow) {
  const std::optional<PeriodicFlow> drive = periodic_drive(flow);
  if (!drive) return std::nullopt;
  const double length = longest_side(flow.domain), per_speed = length / flow.viscosity;
  const bool may_be_turbulent =
      std::sqrt(drive->acceleration * length) * per_speed > lowest_friction_reynolds ||
      2 * (drive->fastest_wall - drive->slowest_wall) * per_speed > turbulent_reynolds;
  if (!flow.bulk_velocity && !flow.developed_start &&
      (!may_be_turbulent || has_anything_to_trip(flow, drive->direction)))
    return std::nullopt;

  const int axis = main_axis_of(drive->direction);
  try {
    if (!has_image(flow.bodies)) return measure_periodic_passage(flow, coarse_periodic_grid(flow), axis);
  } catch (const Error&) {  // A body may be too small to show. The full grid reports any true fault.
  }
  const Passage pores = estimate_passage(flow, axis);
  return PeriodicPassage{std::sqrt((flow.domain.dimensions == 2 ? 48 : 32) * pores.mean_conductance),
                         pores.mean_conductance, pores.peak_conductance, pores.frontal_density};
}

PeriodicFlow estimate_periodic_flow(const Case& flow, const PeriodicPassage& passage) {
  const std::optional<PeriodicFlow> drive = periodic_drive(flow);
  if (!drive || !(passage.mean_conductance > 0)) return drive.value_or(PeriodicFlow{});
  PeriodicFlow found = *drive;
  found.depth = std::sqrt(2 * passage.peak_conductance);
  found.roughness = passage.roughness;
  const double viscosity = flow.viscosity, diameter = passage.diameter;
  const double slide = (found.fastest_wall - found.slowest_wall) / 2;
  const auto speed_at = [&](double friction) { return turbulent_mean_speed(passage, friction, viscosity); };

  // The part of the flow that the force drives is taken as that of resting walls, and added to Couette's.
  const double given = found.mean_speed - (found.slowest_wall + slide);
  const double forced_friction = flow.bulk_velocity ? friction_velocity_for(std::abs(given), speed_at)
                                                    : std::sqrt(found.acceleration * diameter / 4);
  const double turbulent_speed = flow.bulk_velocity    ? std::abs(given)
                                 : forced_friction > 0 ? speed_at(forced_friction)
                                                       : 0;
  const double sliding_friction = friction_velocity_for(slide, [&](double friction) {
    return friction *
           speed_in_wall_units(found.depth * friction / viscosity, found.roughness * friction / viscosity);
  });
  const bool is_turbulent = std::max(turbulent_speed, slide) * diameter / viscosity >
                            (flow.domain.dimensions == 2 ? unstable_reynolds_in_2d : turbulent_reynolds);
  const bool is_tripped = has_anything_to_trip(flow, found.direction);
  if (is_turbulent)
    found.friction_velocity = round_to_digits(std::hypot(forced_friction, sliding_friction), 3);
  found.is_duct = !is_tripped;
  found.needs_eddies = is_turbulent && !is_tripped;

  // The steps in which an oblique wall follows the cells face the flow, but make no drag.
  const bool is_oblique = std::abs(found.direction[main_axis_of(found.direction)]) < 1;
  const double drag = is_oblique && !is_tripped ? 0 : frontal_drag_coefficient * passage.frontal_density / 2;
  if (flow.bulk_velocity) {
    const double friction = is_turbulent ? 4 * forced_friction * forced_friction / diameter
                                         : viscosity * std::abs(given) / passage.mean_conductance;
    found.acceleration = round_to_digits(std::copysign(friction + drag * given * given, given), 3);
  } else {
    const double speed =
        is_turbulent ? turbulent_speed : passage.mean_conductance * found.acceleration / viscosity;
    found.mean_speed =
        round_to_digits(drag > 0 ? std::min(speed, std::sqrt(found.acceleration / drag)) : speed, 3);
  }
  found.reynolds = round_to_digits(
      std::max(flow.bulk_velocity ? std::abs(given) : found.mean_speed, slide) * diameter / viscosity, 2);
  found.depth = round_to_digits(found.depth, 3);
  return found;
}

// The two laws are those of boundary/wall_law.hpp. Joined with the power 4 they follow the buffer sliver.
double speed_in_wall_units(double height, double roughness) {
  if (!(height > 0)) return 0;
  const double logarithmic = std::log(1 + 8.432 * height / (1 + 0.258 * roughness)) / 0.41;
  const double ratio = logarithmic / height;
  return logarithmic / std::sqrt(std::sqrt(1 + ratio * ratio * ratio * ratio));
}

}  // namespace ostro
