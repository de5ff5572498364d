#include "run/monitors/divergence.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <tuple>

#include "io/fields/pieces.hpp"

#include "run/startup_table.hpp"
#include "run/transport/scalar_state.hpp"
#include "setup/capabilities.hpp"
#include "setup/estimate/ports.hpp"
#include "setup/estimate/prescribed.hpp"
#include "setup/levels/spacings.hpp"
#include "solver/motion/moving_bodies.hpp"

namespace ostro {
namespace {

Vec3 fastest_place(const Simulation& simulation, const FlowTotals& totals) {
  return simulation.flow_of(totals.fastest_level).domain.center_of(totals.fastest_cell);
}

/// Of an even spread of one level's active cells.
struct Ruin {
  std::uint64_t fluid = 0, ruined = 0;
  Vec3 middle;
};

Ruin ruin_on_level(Simulation& simulation, int level) {
  const Domain& domain = simulation.flow_of(level).domain;
  Region region{{{}, domain.cells}};
  while (volume(region.extents()) > (1 << 21)) region.stride += {1, 1, 1};
  Ranks& ranks = *simulation.flow().execution.ranks;
  const CellBox points = points_in(region, simulation.shares(level).at(ranks.rank()));
  const auto field = simulation.level_field<float>(level, "velocity", part_of(region, points));
  const double limit = simulation.scaling().units.velocity();
  // The fluid points, the ruined ones, and the sum of the latter's cells along each axis.
  std::array<std::uint64_t, 5> sums{};
  std::size_t number = 0;
  for_each_cell(points, [&](Int3 point) {
    const float* velocity = &field.values[3 * number++];
    const Int3 cell{point.x * region.stride.x, point.y * region.stride.y, point.z * region.stride.z};
    if (!simulation.plan(level).is_active(cell) || simulation.geometry(level).solid[cell]) return;
    ++sums[0];
    if (norm({velocity[0], velocity[1], velocity[2]}) < limit) return;
    ++sums[1];
    for (int axis = 0; axis < 3; ++axis) sums[2 + axis] += cell[axis];
  });
  ranks.sum(sums);
  const auto [fluid, ruined, x, y, z] = sums;
  return {fluid, ruined,
          domain.center_of({}) +
              domain.spacing / std::max(double(ruined), 1.0) * Vec3{double(x), double(y), double(z)}};
}

/// A ruin spreads by a cell a step, so the level on which it has taken the largest share is where it began.
Vec3 middle_of_ruin(Simulation& simulation, const FlowTotals& last_sound) {
  Ruin worst{.fluid = 1};
  for (int level = 0; level < simulation.level_count(); ++level) {
    if (const Ruin ruin = ruin_on_level(simulation, level);
        ruin.ruined * worst.fluid > worst.ruined * ruin.fluid)
      worst = ruin;
  }
  if (worst.ruined == 0) return fastest_place(simulation, simulation.totals());
  return 2 * worst.ruined > worst.fluid ? fastest_place(simulation, last_sound) : worst.middle;
}

Vec3 place_of_onset(Simulation& simulation, bool replayed, const FlowTotals& last_sound) {
  if (!replayed) return middle_of_ruin(simulation, last_sound);
  const FlowTotals totals = simulation.totals();
  const bool has_spread = simulation.level_count() > 1 && !std::isfinite(totals.max_speed);
  return has_spread ? middle_of_ruin(simulation, last_sound) : fastest_place(simulation, totals);
}

struct Landmark {
  double distance = std::numeric_limits<double>::infinity();
  std::string kind, name;
};

Landmark nearest_landmark(const Simulation& simulation, Vec3 position) {
  const Case& flow = simulation.flow();
  const Domain& domain = flow.domain;
  const double spacing = spacing_at(flow, position);
  Landmark nearest;
  // Openings and faces that are no resting walls come first and win near ties: they are the likelier causes.
  const auto consider = [&](double distance, const char* kind, const std::string& name) {
    if (distance < nearest.distance - spacing) nearest = {distance, kind, name};
  };
  const auto consider_faces = [&](bool resting_walls) {
    for (int number = 0; number < 2 * domain.dimensions; ++number) {
      const Face& face = flow.faces[number];
      if (face.kind().is_periodic() || face.is_resting_wall() != resting_walls) continue;
      const int axis = number / 2;
      const double plane = domain.origin[axis] + (number % 2) * domain.cells[axis] * domain.spacing;
      consider(std::abs(position[axis] - plane), "boundary", face_names[number]);
    }
  };
  for (const Opening& opening : flow.openings) {
    const double height = dot(position - opening.center, opening.normal);
    const double radius = norm(position - opening.center - height * opening.normal);
    consider(std::hypot(height, std::max(radius - opening.radius, 0.0)), "opening", opening.name);
  }
  consider_faces(false);
  struct Wall {
    double distance = std::numeric_limits<double>::infinity();
    std::size_t body = 0;
    bool operator<(const Wall& other) const {
      return std::tie(distance, body) < std::tie(other.distance, other.body);
    }
  } wall;
  for (int level = 0; level < simulation.level_count(); ++level) {
    const LevelPlan& plan = simulation.plan(level);
    for (const CutLink& link : simulation.geometry(level).links)
      if (plan.is_active(link.cell))
        wall = std::min(wall, Wall{norm(plan.domain.center_of(link.cell) - position), link.body});
    if (const MovingBodies* moving = simulation.moving_bodies(); moving != nullptr) {
      const BodyFrame frame = moving->host_frame(level);
      const double cell = plan.domain.spacing;
      const NearBody near = frame.nearest((position - plan.domain.center_of({})) / cell);
      // Farther off, the table has only a lower bound.
      if (near.distance < DistanceTable::outer_band)
        wall = std::min(
            wall, Wall{std::max(near.distance * cell, 0.0), std::size_t(frame.shapes[near.index].body)});
    }
  }
  for (const Wall& other : flow.execution.ranks->each(wall)) wall = std::min(wall, other);
  if (!flow.bodies.empty()) consider(wall.distance, "body", flow.bodies[wall.body].name);
  consider_faces(true);
  return nearest;
}

/// The cheapest remedy comes first. Ostro has already tried what the case leaves to it, unless a program
/// drives the run.
std::vector<std::string> divergence_remedies(const Simulation& simulation) {
  const Case& flow = simulation.flow();
  const Numerics& numerics = flow.numerics;
  const Scaling& scaling = simulation.scaling();
  const double cell_reynolds = peak_cell_reynolds(flow, scaling);
  const bool is_coarse = scaling.tau < 0.55;
  std::vector<std::string> remedies;
  if (is_coarse && !is_robust(numerics.collision)) {
    remedies.push_back(
        fmt::format("the Reynolds number of one cell is {:g}, too much for {}: set "
                    "numerics.collision to cumulant{}",
                    round_to_digits(cell_reynolds, 2), numerics.collision,
                    numerics.automatic.magic && numerics.automatic.lattice
                        ? ""
                        : ", and leave numerics.magic and numerics.lattice to auto"));
  } else if (is_coarse && !numerics.automatic.magic && has_odd_rate(numerics.collision)) {
    remedies.emplace_back("a large magic number is unstable on a coarse grid: set numerics.magic to auto");
  }
  if (is_coarse && !numerics.smagorinsky && scaling.passage_reynolds > laminar_reynolds)
    remedies.emplace_back("the grid cannot resolve this turbulence: set numerics.les to smagorinsky");

  const double longest = longest_time_step(flow, scaling).time_step;
  const bool is_too_long = scaling.units.time_step > 1.5 * longest;
  if (is_too_long || remedies.empty()) {
    remedies.push_back(
        fmt::format("the flow got too fast for the time step: {}",
                    time_step_remedy(flow, scaling, is_too_long ? longest : scaling.units.time_step / 2)));
  }
  const std::vector<Port> ports = ports_of(flow, scaling.units);
  if (!ports.empty() && std::ranges::none_of(ports, &Port::holds_pressure)) {
    remedies.insert(remedies.begin(),
                    "no port holds a pressure, so what enters piles up: give one type: pressure");
  } else if (is_coarse) {
    remedies.push_back(
        simulation.level_count() > 1
            ? "refine the grid at that place, with an entry of refine"
            : fmt::format("refine the grid: set domain.spacing to {:.9g}", flow.domain.spacing / 2));
  }
  return remedies;
}

/// Set if the flow itself is calm, so that it is a scalar which has diverged.
std::optional<Divergence> divergence_of_scalars(Simulation& simulation) {
  const std::vector<ScalarFigures> figures = simulation.scalar_figures();
  const auto ruined = std::ranges::find_if_not(figures, has_finite_means);
  constexpr double calm_speed = 0.25;
  if (figures.empty() ||
      !(simulation.totals().max_speed < calm_speed * simulation.scaling().units.velocity()))
    return std::nullopt;
  const std::string name = ruined == figures.end()
                               ? "a scalar's balance"
                               : "'" + scalar_names(simulation.flow())[ruined - figures.begin()] + "'";
  return Divergence{
      .position = {NAN, NAN, NAN},
      .message = fmt::format(
          "{} stopped being finite before t = {:.6g} s (step {}), although the flow is sound. What to change:"
          "\n  - look for a source, a power or a boundary value that grows without bound",
          name, simulation.time(), simulation.step())};
}

}  // namespace

Divergence diagnose_divergence(Simulation& simulation, bool replayed, const FlowTotals& last_sound) {
  if (const std::optional<Divergence> of_scalars = divergence_of_scalars(simulation)) return *of_scalars;
  const Domain& domain = simulation.flow().domain;
  Divergence divergence{.replayed = replayed};
  divergence.position = place_of_onset(simulation, replayed, last_sound);

  const Landmark near = nearest_landmark(simulation, divergence.position);
  std::string place = "in open fluid";
  if (near.distance <= 8 * spacing_at(simulation.flow(), divergence.position)) {
    place = fmt::format("near {} {}", near.kind, near.name);
    divergence.near = near.name;
  } else if (!near.name.empty()) {
    place += fmt::format(", {:.3g} m from {} {}", near.distance, near.kind, near.name);
  }
  divergence.message = fmt::format(
      "the flow diverged {} t = {:.6g} s (step {}), {} {} m, {}. What to change:", replayed ? "at" : "before",
      simulation.time(), simulation.step(), replayed ? "at" : "roughly at",
      format_vector(divergence.position, domain.dimensions), place);
  for (const std::string& remedy : divergence_remedies(simulation)) divergence.message += "\n  - " + remedy;
  return divergence;
}

}  // namespace ostro
