// Two Poisson problems tell what matters. The potential flow between the ports gives the speeds. The solution
// of lap(w) = -1, with w = 0 on walls, gives the friction: it is the laminar profile of a straight duct of
// any section. Slices between equal steps of the potential then act as short ducts in a row.
#include "setup/estimate/survey.hpp"

#include <algorithm>
#include <array>

#include "geometry/voxelize.hpp"
#include "setup/estimate/cell_network.hpp"

namespace ostro {
namespace {

constexpr std::array<Int3, 7> axis_velocities{
    {{0, 0, 0}, {1, 0, 0}, {-1, 0, 0}, {0, 1, 0}, {0, -1, 0}, {0, 0, 1}, {0, 0, -1}}};

/// The fluid cells of a coarse grid. Lengths are in its cells.
struct CoarseFluid {
  struct PortFace {
    std::int32_t cell;
    std::size_t port;
    int axis;
    double area;   ///< The area as seen along the port's normal.
    double depth;  ///< The distance from the cell's centre to the port. It has the sign of the way in.
  };
  double spacing = 0, cell_area = 0;
  CellNetwork network;
  std::vector<std::uint8_t> axes;  ///< The axis of each coupling.
  std::vector<double> walls;       ///< Each cell's conductance to the walls.
  std::vector<PortFace> port_faces;
};

class FluidSampler {
 public:
  FluidSampler(const Case& flow, std::span<const Port> ports, const Domain& grid)
      : flow_(flow), ports_(ports), grid_(grid) {
    const auto velocities = std::span(axis_velocities).first(1 + 2 * std::size_t(grid.dimensions));
    try {
      geometry_ = voxelize(grid, flow.bodies, velocities);
    } catch (const Error&) {  // A body may be too small to show. The full grid reports any true fault.
      geometry_ = voxelize(grid, {}, velocities);
    }
  }

  [[nodiscard]] std::int64_t fluid_cells() const { return volume(grid_.cells) - geometry_.solid_cells; }

  [[nodiscard]] CoarseFluid sample() const {
    std::vector<std::int32_t> numbers(volume(grid_.cells));
    std::int32_t count = 0;
    for_each_cell({{}, grid_.cells},
                  [&](Int3 cell) { numbers[grid_.number_of(cell)] = geometry_.solid[cell] ? -1 : count++; });
    CoarseFluid fluid{.spacing = grid_.spacing,
                      .cell_area = std::pow(grid_.spacing, grid_.dimensions - 1),
                      .walls = std::vector<double>(count)};
    auto cut = geometry_.links.begin();
    for_each_cell({{}, grid_.cells}, [&](Int3 cell) {
      const std::int32_t number = numbers[grid_.number_of(cell)];
      for (int direction = 1; number >= 0 && direction <= 2 * grid_.dimensions; ++direction) {
        const std::optional<Int3> next = grid_.wrap(cell + axis_velocities.at(direction));
        if (cut != geometry_.links.end() && cut->cell == cell && cut->direction == direction) {
          add_boundary(fluid, number, cell, direction, std::max(double{cut++->fraction}, 0.05), -1);
        } else if (!next) {
          add_boundary(fluid, number, cell, direction, 0.5, direction % 2 == 1 ? direction : direction - 2);
        } else if (direction % 2 == 1 && numbers[grid_.number_of(*next)] >= 0) {
          fluid.network.couplings.push_back({number, numbers[grid_.number_of(*next)], 1});
          fluid.axes.push_back(std::uint8_t(direction / 2));
        }
      }
    });
    return fluid;
  }

 private:
  /// `face` is that of the domain, or -1 for a body.
  void add_boundary(CoarseFluid& fluid, std::int32_t number, Int3 cell, int direction, double fraction,
                    int face) const {
    const Vec3 outward = to_real(axis_velocities.at(direction));
    const Vec3 position = grid_.center_of(cell) + fraction * grid_.spacing * outward;
    const bool is_wall = face < 0 || flow_.faces[face].kind().is_wall();
    for (std::size_t port = 0; port < ports_.size(); ++port) {
      double area = face >= 0 && ports_[port].boundary.number == std::size_t(face) ? 1 : 0;
      if (const Opening* opening = ports_[port].boundary.opening; opening != nullptr && is_wall) {
        const double height = dot(position - opening->center, opening->normal);
        const double reach = 1.5 * flow_.domain.spacing + (face < 0 ? 0 : grid_.spacing / 2);
        if (std::abs(height) <= reach &&
            norm(position - opening->center - height * opening->normal) < opening->radius)
          area = -dot(outward, opening->normal);
      }
      if (area < 0.05) continue;
      return fluid.port_faces.push_back(
          {number, port, (direction - 1) / 2, area, direction % 2 == 1 ? -fraction : fraction});
    }
    if (is_wall) fluid.walls[number] += 1 / fraction;
  }

  const Case& flow_;
  std::span<const Port> ports_;
  Domain grid_;
  Voxelization geometry_;
};

/// Lengths are in coarse cells, and speeds in any unit.
struct PotentialFlow {
  std::vector<double> potential;
  std::vector<Vec3> velocity;
  double inflow = 0, entry_speed = 0, exit_speed = 0;
};

/// Pressures drive the flow if no inlet does. Without a pressure port, those that draw fluid stand for
/// outlets.
PotentialFlow solve_potential(const CoarseFluid& fluid, std::span<const Port> ports,
                              std::span<const double> peaks, bool has_inflow) {
  const std::size_t cells = fluid.walls.size();
  const bool has_outlet = std::ranges::any_of(ports, &Port::holds_pressure);
  const auto is_held = [&](std::size_t port) {
    return has_outlet ? ports[port].holds_pressure : peaks[port] < 0;
  };
  std::vector<double> areas(ports.size()), grounds(cells), source(cells);
  for (const auto& face : fluid.port_faces) areas[face.port] += face.area;
  const std::vector<std::int32_t> regions = fluid.network.regions(cells);
  std::vector<bool> is_drained(cells);
  for (const auto& face : fluid.port_faces) {
    if (is_held(face.port)) is_drained[regions[face.cell]] = true;
  }

  // What a face lets in is inflow_of(face, 0) less its conductance times the cell's potential.
  const auto inflow_of = [&](const CoarseFluid::PortFace& face, double potential) {
    const Port& port = ports[face.port];
    if (is_held(face.port)) return ((has_inflow ? 0 : peaks[face.port]) - potential) / std::abs(face.depth);
    if (!is_drained[regions[face.cell]]) return 0.0;
    return face.area * peaks[face.port] *
           (port.has_flow_rate() ? port.area / fluid.cell_area / areas[face.port] : 1);
  };
  for (const auto& face : fluid.port_faces) {
    source[face.cell] += inflow_of(face, 0);
    if (is_held(face.port)) grounds[face.cell] += 1 / std::abs(face.depth);
  }
  PotentialFlow flow{fluid.network.solve(grounds, source, 1e-4), std::vector<Vec3>(cells)};

  for (std::size_t k = 0; k < fluid.axes.size(); ++k) {
    const auto [first, second, weight] = fluid.network.couplings[k];
    const double half = (flow.potential[first] - flow.potential[second]) / 2;
    flow.velocity[first][fluid.axes[k]] += half;
    flow.velocity[second][fluid.axes[k]] += half;
  }
  std::vector<double> inflows(ports.size());
  for (const auto& face : fluid.port_faces) {
    const double inflow = inflow_of(face, flow.potential[face.cell]);
    flow.velocity[face.cell][face.axis] += (face.depth > 0 ? inflow : -inflow) / 2;
    inflows[face.port] += inflow;
  }
  for (std::size_t port = 0; port < ports.size(); ++port) {
    if (areas[port] == 0) continue;
    double& fastest = inflows[port] > 0 ? flow.entry_speed : flow.exit_speed;
    fastest = std::max(fastest, std::abs(inflows[port]) / areas[port]);
    flow.inflow += std::abs(inflows[port]) / 2;
  }
  return flow;
}

std::optional<Survey> survey_coarse(const CoarseFluid& fluid, std::span<const Port> ports,
                                    std::span<const double> peaks, int dimensions) {
  bool has_inflow = false;
  for (std::size_t port = 0; port < ports.size(); ++port)
    has_inflow |= !ports[port].holds_pressure && peaks[port] != 0;
  const PotentialFlow flow = solve_potential(fluid, ports, peaks, has_inflow);
  const auto [low, high] = std::ranges::minmax(flow.potential);
  // A closed path still passes what the solver's tolerance leaves.
  if (!(flow.inflow > (has_inflow ? 0 : 2e-3 * (high - low))) || !(high > low)) return std::nullopt;

  const std::size_t cells = fluid.walls.size();
  const std::vector<std::int32_t> regions = fluid.network.regions(cells);
  std::vector<double> has_wall(cells), source(cells);
  for (std::size_t cell = 0; cell < cells; ++cell) has_wall[regions[cell]] += fluid.walls[cell];
  for (std::size_t cell = 0; cell < cells; ++cell) source[cell] = has_wall[regions[cell]] > 0 ? 1 : 0;
  const std::vector<double> profile = fluid.network.solve(fluid.walls, source, 1e-2);

  // Dead water takes no part in a slice: its cells count by their speed.
  struct Slice {
    double speed = 0, squares = 0, profile = 0, peak_profile = 0;
  };
  std::array<Slice, 24> slices{};
  Survey survey{.entry_speed = flow.entry_speed, .exit_speed = flow.exit_speed};
  double stored = 0, speeds = 0;
  for (std::size_t cell = 0; cell < cells; ++cell) {
    const double speed = norm(flow.velocity[cell]);
    Slice& slice =
        slices.at(std::size_t((slices.size() - 1e-6) * (flow.potential[cell] - low) / (high - low)));
    slice = {slice.speed + speed, slice.squares + speed * speed, slice.profile + speed * profile[cell],
             std::max(slice.peak_profile, profile[cell])};
    survey.top_speed = std::max(survey.top_speed, speed);
    stored += std::abs(flow.potential[cell]);
    speeds += speed;
  }
  for (const Slice& slice : slices) {
    if (slice.speed == 0) continue;
    const double speed = slice.squares / slice.speed, mean_profile = slice.profile / slice.speed;
    const double diameter = std::sqrt((dimensions == 2 ? 48 : 32) * std::max(mean_profile, 0.0));
    survey.inertance += slice.squares;
    survey.resistance += diameter > 0 ? slice.squares / mean_profile : 0;
    survey.roughness += diameter > 0 ? slice.squares * speed / (2 * diameter) : 0;
    if (speed <= survey.throat_speed) continue;
    survey.throat_speed = speed;
    survey.throat_diameter = diameter * fluid.spacing;
    survey.crest =
        diameter > 0 ? std::min(slice.peak_profile / mean_profile, dimensions == 2 ? 1.5 : 2.0) : 1;
  }

  const double length = fluid.spacing, area = fluid.cell_area, rate = flow.inflow * area;
  survey.mean_speed = speeds / double(cells) / rate;
  for (double* speed : {&survey.throat_speed, &survey.top_speed, &survey.entry_speed, &survey.exit_speed})
    *speed /= rate;
  survey.inertance *= area * length / (rate * rate);
  survey.resistance *= area / length / (rate * rate);
  survey.roughness *= area / (rate * rate * rate);
  survey.sound_path = length * std::sqrt(2 * stored / flow.inflow);
  survey.inflow = has_inflow ? rate : 0;
  return survey;
}

}  // namespace

Domain coarsened(const Domain& domain, double stride) {
  int narrowest = std::max({domain.cells.x, domain.cells.y, domain.cells.z});
  for (int axis = 0; axis < domain.dimensions; ++axis) {
    if (!domain.periodic[axis]) narrowest = std::min(narrowest, domain.cells[axis]);
  }
  stride = narrowest / std::max(1.0, std::round(narrowest / stride));
  Domain coarse = domain;
  coarse.spacing *= stride;
  for (int axis = 0; axis < domain.dimensions; ++axis)
    coarse.cells[axis] = std::max(1, int(std::lround(domain.cells[axis] / stride)));
  return coarse;
}

std::optional<Survey> survey_passages(const Case& flow, std::span<const Port> ports,
                                      std::span<const double> peaks) {
  const Domain& domain = flow.domain;
  const double root = 1.0 / domain.dimensions, cells = double(volume(domain.cells));
  const double usual_fluid = domain.dimensions == 2 ? 1e4 : 4e4, most_fluid = 8 * usual_fluid,
               most_cells = 3e7;

  // The grid is refined until it resolves the throat or costs too much.
  std::optional<Survey> survey;
  const double finest = std::max(1.0, std::pow(cells / most_cells, root));
  for (double stride = std::max(1.0, std::pow(cells / usual_fluid, root));;) {
    const Domain grid = coarsened(domain, stride);
    const FluidSampler sampler(flow, ports, grid);
    const auto fluid = double(sampler.fluid_cells());
    if (fluid > most_fluid) return survey;
    if (stride > finest && fluid < usual_fluid / 4) {
      stride = std::max(finest, stride * std::max(std::pow(fluid / usual_fluid, root), 0.25));
      continue;
    }
    if (fluid > 0) survey = survey_coarse(sampler.sample(), ports, peaks, domain.dimensions);
    const bool is_resolved =
        survey && (survey->throat_diameter == 0 || survey->throat_diameter > 6 * grid.spacing);
    if (is_resolved || stride <= finest) return survey;
    stride = std::max(finest, stride / 1.8);
  }
}

}  // namespace ostro
