#include "io/surface/followed_walls.hpp"

#include "io/surface/flow_at_walls.hpp"
#include "io/surface/level_walls.hpp"
#include "io/surface/moving_walls.hpp"
#include "io/surface/port_shear.hpp"
#include "solver/simulation.hpp"

namespace ostro {

FollowedWalls::FollowedWalls(const Simulation& simulation, bool with_bodies)
    : faces_(spread_over_faces(simulation)) {
  std::vector<FluidFinder> finders;
  for (int level = 0; level < simulation.level_count(); ++level) {
    const Domain& domain = simulation.flow_of(level).domain;
    const Voxelization& geometry = simulation.geometry(level);
    finders.emplace_back(domain, geometry, geometry.velocities, &simulation.vacant(level)).index_rows();
    levels_.push_back({WallGauges(domain)});
  }
  const std::vector<Domain> grids = with_bodies ? body_grids(simulation) : std::vector<Domain>();
  for (std::size_t body = 0; body < grids.size(); ++body) add_body(simulation, finders, body, grids[body]);
  add_sites(simulation, finders, faces_.sites);
}

void FollowedWalls::add_body(const Simulation& simulation, std::span<const FluidFinder> finders,
                             std::size_t number, const Domain& grid) {
  const Case& flow = simulation.flow();
  const BodySurface surface = make_body_surface(grid, flow.bodies[number]);
  const SurfaceOfBody placed{surface, number, sample_height_of(flow, number)};
  if (flow.bodies[number].moves()) {
    SharedSites shared = share_sites(placed, grid.spacing);
    bodies_.push_back({moving_.size(), grid, std::move(shared.site_of_point)});
    moving_.insert(moving_.end(), shared.sites.begin(), shared.sites.end());
    return;
  }
  FollowedBody& body = bodies_.emplace_back(FollowedBody{wetted_.size(), grid});
  const auto follow = [&](const std::vector<std::uint32_t>& points) {
    std::vector<WallSite> sites;
    sites.reserve(points.size());
    for (const std::uint32_t point : points) sites.push_back(placed.site(point));
    add_sites(simulation, finders, sites);
    body.points.insert(body.points.end(), points.begin(), points.end());
  };
  const ThinnedSurface thinned(surface, grid);
  follow(thinned.anchors());
  // Which points cannot be interpolated depends only on which anchors are wetted.
  std::vector<WallStress> stresses(surface.points.size());
  for (std::size_t k = 0; k < body.points.size(); ++k)
    stresses[body.points[k]].wetted = wetted_[body.first_site + k] != 0;
  follow(thinned.interpolate(stresses));
}

void FollowedWalls::add_sites(const Simulation& simulation, std::span<const FluidFinder> finders,
                              std::span<const WallSite> sites) {
  const std::size_t first = wetted_.size();
  wetted_.resize(first + sites.size());
  const std::vector<LevelSites> by_level = sites_by_level(simulation, sites);
  for (int level = 0; level < simulation.level_count(); ++level) {
    const Voxelization& geometry = simulation.geometry(level);
    const LevelSites& added = by_level[level];
    OwnSites& own = levels_[level];
    const std::size_t first_own = own.sites.size();
    for (std::size_t k = 0; k < added.sites.size(); ++k) {
      if (!geometry.share.owned.contains(cell_at(simulation.flow_of(level).domain, added.sites[k].position)))
        continue;
      own.sites.push_back(added.sites[k]);
      own.numbers.push_back(first + added.places[k]);
    }
    own.gauges.add(geometry, finders[level], std::span(own.sites).subspan(first_own));
    for (std::size_t k = first_own; k < own.sites.size(); ++k)
      wetted_[own.numbers[k]] = own.gauges.is_wetted(k) ? 1 : 0;
  }
  simulation.flow().execution.ranks->merge(std::span(wetted_).subspan(first));
}

std::vector<double> FollowedWalls::measure(Simulation& simulation) const {
  std::vector<double> numbers(site_values * wetted_.size());
  for (int level = 0; level < simulation.level_count(); ++level) {
    const OwnSites& own = levels_[level];
    const std::vector<WallReading> readings = own.gauges.read(sampler_of(simulation, level));
    const StressLaw law = stress_law_of(simulation, level);
    for (std::size_t k = 0; k < readings.size(); ++k) {
      if (!readings[k].wetted) continue;
      const auto [wetted, pressure, shear, y_plus] = law(own.sites[k], readings[k]);
      std::ranges::copy(std::array{pressure, shear.x, shear.y, shear.z, y_plus},
                        &numbers[site_values * own.numbers[k]]);
    }
  }
  simulation.flow().execution.ranks->merge(std::span(numbers));
  for (const auto& [wetted, pressure, shear, y_plus] : measure_moving_walls(simulation, moving_))
    numbers.insert(numbers.end(), {pressure, shear.x, shear.y, shear.z, y_plus, wetted ? 1.0 : 0.0});
  return numbers;
}

WallStress FollowedWalls::stress_at(std::size_t site, std::span<const double> numbers) const {
  const std::span<const double> own = numbers.subspan(site_values * site, site_values);
  return {wetted_[site] != 0, own[0], {own[1], own[2], own[3]}, own[4]};
}

WallStress FollowedWalls::moving_stress_at(std::size_t site, std::span<const double> numbers) const {
  const std::span<const double> own = numbers.subspan(site_values * wetted_.size() + moving_values * site);
  const double wetted_share = own[site_values];
  if (wetted_share == 0) return {};
  return {true, own[0] / wetted_share, Vec3{own[1], own[2], own[3]} / wetted_share, own[4] / wetted_share};
}

std::vector<WallStress> FollowedWalls::on_surface(const Case& flow, std::size_t body, const SurfaceData& last,
                                                  std::span<const double> numbers) const {
  const auto& [first_site, grid, points] = bodies_.at(body);
  const BodySurface& surface = last.surface;
  std::vector<WallStress> stresses(surface.points.size());
  if (flow.bodies[body].moves()) {
    for (std::size_t point = 0; point < points.size(); ++point) {
      stresses[point] = moving_stress_at(first_site + points[point], numbers);
      stresses[point].shear = last.rotation(stresses[point].shear);
    }
    return stresses;
  }
  for (std::size_t k = 0; k < points.size(); ++k) stresses[points[k]] = stress_at(first_site + k, numbers);
  ThinnedSurface(surface, grid).interpolate(stresses);
  mend_shear_at_ports(flow, surface, stresses);
  return stresses;
}

std::vector<WallFigures> FollowedWalls::on_faces(const Case& flow, std::span<const double> numbers) const {
  std::vector<WallStress> stresses;
  for (std::size_t site = wetted_.size() - faces_.sites.size(); site < wetted_.size(); ++site)
    stresses.push_back(stress_at(site, numbers));
  return faces_.figures(stresses, flow.bodies.size() + flow.faces.size());
}

}  // namespace ostro
