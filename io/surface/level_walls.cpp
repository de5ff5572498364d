#include "io/surface/level_walls.hpp"

#include <cmath>

#include "io/support/level_grids.hpp"
#include "io/surface/flow_at_walls.hpp"
#include "io/surface/moving_walls.hpp"
#include "solver/simulation.hpp"

namespace ostro {

std::vector<LevelSites> sites_by_level(const Simulation& simulation, std::span<const WallSite> sites) {
  const Domain& domain = simulation.flow().domain;
  const LevelPlans plans = plan_levels(simulation.flow());
  std::vector<LevelSites> levels(plans->size());
  for (std::size_t place = 0; place < sites.size(); ++place) {
    WallSite site = sites[place];
    // A wall that lies in an interface belongs to the level on its wetted side.
    const Vec3 beside = site.position + 0.01 * plans->back().domain.spacing * site.normal;
    const int level = level_at(*plans, beside);
    for (int axis = 0; axis < domain.dimensions; ++axis) {
      if (!domain.periodic[axis] || (*plans)[level].domain.periodic[axis]) continue;
      const double period = domain.cells[axis] * domain.spacing;
      site.position[axis] -= period * std::floor((beside[axis] - domain.origin[axis]) / period);
    }
    levels[level].sites.push_back(site);
    levels[level].places.push_back(place);
  }
  return levels;
}

std::vector<Domain> body_grids(const Simulation& simulation) {
  const Case& flow = simulation.flow();
  std::vector<Domain> grids(flow.bodies.size(), flow.domain);
  for (int level = 1; level < simulation.level_count(); ++level) {
    const LevelPlan& plan = simulation.plan(level);
    std::vector<std::uint64_t> links(grids.size());
    for (const CutLink& link : simulation.geometry(level).links)
      links[link.body] += plan.is_active(link.cell) ? 1 : 0;
    flow.execution.ranks->sum(links);
    for (std::size_t body = 0; body < grids.size(); ++body)
      if (links[body] > 0) grids[body] = halved(flow.domain, plan.halvings);
  }
  for (std::size_t body = 0; body < grids.size(); ++body)
    if (flow.bodies[body].moves()) grids[body] = moving_body_grid(flow, flow.bodies[body]);
  return grids;
}

LevelStressMeter::LevelStressMeter(Simulation& simulation, const std::function<void()>& before_sampling)
    : simulation_(simulation) {
  for (int level = 0; level < simulation.level_count(); ++level) {
    const auto sample = [sampler = sampler_of(simulation, level),
                         before_sampling](std::span<const Int3> cells) {
      before_sampling();
      return sampler(cells);
    };
    meters_.emplace_back(simulation.flow_of(level).domain, simulation.geometry(level),
                         stress_law_of(simulation, level), sample, &simulation.vacant(level));
  }
}

std::vector<WallStress> LevelStressMeter::measure(std::span<const WallSite> sites) const {
  const Case& flow = simulation_.flow();
  if (!has_moving_bodies(flow)) return measure_resting(sites);
  std::vector<WallSite> moving, resting;
  for (const WallSite& site : sites) (is_on_moving_body(flow, site) ? moving : resting).push_back(site);
  const std::vector<WallStress> on_moving = measure_moving_walls(simulation_, moving),
                                on_resting = measure_resting(resting);
  if (!flow.execution.ranks->is_first()) return {};
  std::vector<WallStress> stresses;
  stresses.reserve(sites.size());
  auto next_moving = on_moving.begin(), next_resting = on_resting.begin();
  for (const WallSite& site : sites)
    stresses.push_back(is_on_moving_body(flow, site) ? *next_moving++ : *next_resting++);
  return stresses;
}

std::vector<WallStress> LevelStressMeter::measure_resting(std::span<const WallSite> sites) const {
  if (meters_.size() == 1) return meters_.front().measure(sites);
  std::vector<WallStress> stresses(simulation_.flow().execution.ranks->is_first() ? sites.size() : 0);
  auto meter = meters_.begin();
  for (const LevelSites& own : sites_by_level(simulation_, sites)) {
    const std::vector<WallStress> measured = (meter++)->measure(own.sites);
    for (std::size_t k = 0; k < measured.size(); ++k) stresses[own.places[k]] = measured[k];
  }
  return stresses;
}

}  // namespace ostro
