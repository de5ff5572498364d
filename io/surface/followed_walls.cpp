#include "io/surface/followed_walls.hpp"

#include "io/surface/flow_at_walls.hpp"
#include "io/surface/port_shear.hpp"
#include "solver/simulation.hpp"

namespace ostro {

FollowedWalls::FollowedWalls(const Simulation& simulation, bool with_bodies)
    : faces_(spread_over_faces(simulation)), gauges_(simulation.flow().domain) {
  const Voxelization& geometry = simulation.geometry();
  FluidFinder finder(simulation.flow().domain, geometry, geometry.velocities);
  finder.index_rows();
  for (std::size_t body = 0; with_bodies && body < simulation.flow().bodies.size(); ++body)
    add_body(simulation, finder, body);
  add_sites(simulation, finder, faces_.sites);
}

void FollowedWalls::add_body(const Simulation& simulation, const FluidFinder& finder, std::size_t number) {
  const Case& flow = simulation.flow();
  const BodySurface surface = make_body_surface(flow.domain, flow.bodies[number]);
  const SurfaceOfBody placed{surface, number, sample_height_of(flow, number)};
  FollowedBody& body = bodies_.emplace_back(FollowedBody{wetted_.size()});
  const auto follow = [&](const std::vector<std::uint32_t>& points) {
    std::vector<WallSite> sites;
    sites.reserve(points.size());
    for (const std::uint32_t point : points) sites.push_back(placed.site(point));
    add_sites(simulation, finder, sites);
    body.points.insert(body.points.end(), points.begin(), points.end());
  };
  const ThinnedSurface thinned(surface, flow.domain);
  follow(thinned.anchors());
  // Which points cannot be interpolated depends only on which anchors are wetted.
  std::vector<WallStress> stresses(surface.points.size());
  for (std::size_t k = 0; k < body.points.size(); ++k)
    stresses[body.points[k]].wetted = wetted_[body.first_site + k] != 0;
  follow(thinned.interpolate(stresses));
}

void FollowedWalls::add_sites(const Simulation& simulation, const FluidFinder& finder,
                              std::span<const WallSite> sites) {
  const Share& share = simulation.geometry().share;
  const std::size_t first = wetted_.size(), first_own = own_sites_.size();
  for (std::size_t k = 0; k < sites.size(); ++k) {
    if (!share.owned.contains(cell_at(simulation.flow().domain, sites[k].position))) continue;
    own_sites_.push_back(sites[k]);
    own_numbers_.push_back(first + k);
  }
  gauges_.add(simulation.geometry(), finder, std::span(own_sites_).subspan(first_own));
  wetted_.resize(first + sites.size());
  for (std::size_t own = first_own; own < own_sites_.size(); ++own)
    wetted_[own_numbers_[own]] = gauges_.is_wetted(own) ? 1 : 0;
  share.ranks->merge(std::span(wetted_).subspan(first));
}

std::vector<double> FollowedWalls::measure(Simulation& simulation) const {
  const std::vector<WallReading> readings = gauges_.read(sampler_of(simulation));
  const StressLaw law = stress_law_of(simulation);
  std::vector<double> numbers(values());
  for (std::size_t own = 0; own < readings.size(); ++own) {
    if (!readings[own].wetted) continue;
    const auto [wetted, pressure, shear, y_plus] = law(own_sites_[own], readings[own]);
    std::ranges::copy(std::array{pressure, shear.x, shear.y, shear.z, y_plus},
                      &numbers[site_values * own_numbers_[own]]);
  }
  simulation.flow().execution.ranks->merge(std::span(numbers));
  return numbers;
}

WallStress FollowedWalls::stress_at(std::size_t site, std::span<const double> numbers) const {
  const std::span<const double> own = numbers.subspan(site_values * site, site_values);
  return {wetted_[site] != 0, own[0], {own[1], own[2], own[3]}, own[4]};
}

std::vector<WallStress> FollowedWalls::on_surface(const Case& flow, std::size_t body,
                                                  const BodySurface& surface,
                                                  std::span<const double> numbers) const {
  const auto& [first_site, points] = bodies_.at(body);
  std::vector<WallStress> stresses(surface.points.size());
  for (std::size_t k = 0; k < points.size(); ++k) stresses[points[k]] = stress_at(first_site + k, numbers);
  ThinnedSurface(surface, flow.domain).interpolate(stresses);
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
