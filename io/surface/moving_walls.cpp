#include "io/surface/moving_walls.hpp"

#include <cmath>
#include <map>

#include "geometry/moving/moved_shape.hpp"
#include "geometry/placement.hpp"
#include "io/support/level_grids.hpp"
#include "setup/viscosity.hpp"
#include "solver/level_places.hpp"
#include "solver/motion/moving_bodies.hpp"
#include "solver/simulation.hpp"

namespace ostro {
namespace {

/// The heights of a site's points, in cells.
constexpr std::array ray_heights{2.0, 3.0, 4.0};

/// A sum over the fluid cells around a point, with the weights of linear interpolation.
struct RaySample {
  FlowSample sum;
  double weight = 0;

  [[nodiscard]] bool is_in_fluid() const { return weight > 0.5; }
};

/// Adds the samples of those points that lie in this rank's share of the level.
void sample_ray_points(Simulation& simulation, int level, std::span<const Vec3> points,
                       std::span<const int> levels, std::span<RaySample> samples) {
  struct Term {
    std::int64_t number;
    Int3 cell;
    std::size_t point;
    double weight;
  };
  const Domain& domain = simulation.plan(level).domain;
  const CellBox& owned = simulation.geometry(level).share.owned;
  const CellMask& vacant = simulation.vacant(level);
  const BodyFrame frame = simulation.moving_bodies()->host_frame(level);
  std::vector<Term> terms;
  for (std::size_t point = 0; point < points.size(); ++point) {
    if (levels[point] != level || !owned.contains(cell_at(domain, points[point]))) continue;
    const Vec3 place = (points[point] - domain.center_of({})) / domain.spacing;
    if (frame.nearest(place).distance < 0.75F) continue;  // It is in the smeared layer of another face.
    const Int3 low{int(std::floor(place.x)), int(std::floor(place.y)), int(std::floor(place.z))};
    for_each_cell({low, low + Int3{2, 2, domain.dimensions - 1}}, [&](Int3 corner) {
      const std::optional<Int3> cell = domain.wrap(corner);
      if (!cell || vacant[*cell]) return;
      double weight = 1;
      for (int axis = 0; axis < 3; ++axis) weight *= 1 - std::abs(place[axis] - corner[axis]);
      terms.push_back({domain.number_of(*cell), *cell, point, weight});
    });
  }
  std::ranges::stable_sort(terms, {}, &Term::number);
  std::vector<Int3> cells;
  for (const Term& term : terms)
    if (cells.empty() || cells.back() != term.cell) cells.push_back(term.cell);
  const std::vector<FlowSample> flows = simulation.sample_held(cells, level);
  std::size_t next = 0;
  for (const Term& term : terms) {
    if (cells[next] != term.cell) ++next;
    RaySample& sample = samples[term.point];
    sample.sum.velocity += term.weight * flows[next].velocity;
    sample.sum.pressure += term.weight * flows[next].pressure;
    sample.weight += term.weight;
  }
}

/// Collective. A point outside the domain has no weight.
std::vector<RaySample> sample_rays(Simulation& simulation, std::span<const LevelPlan> plans,
                                   std::vector<Vec3> points) {
  const Domain& domain = simulation.flow().domain;
  const Box whole = bounds_of(Voxels{}, domain);
  std::vector<int> levels;
  for (Vec3& point : points) {
    point = periodic_image(domain, point);
    bool is_inside = true;
    for (int axis = 0; axis < domain.dimensions; ++axis)
      is_inside &= point[axis] >= whole.min[axis] && point[axis] <= whole.max[axis];
    levels.push_back(is_inside ? level_at(plans, point) : -1);
  }
  std::vector<RaySample> samples(points.size());
  for (int level = 0; level < simulation.level_count(); ++level)
    sample_ray_points(simulation, level, points, levels, samples);
  simulation.flow().execution.ranks->merge(std::span(samples));
  return samples;
}

/// The line along the normal of a site, where it is now.
struct WallRay {
  Vec3 foot, normal;
  double spacing = 0;

  [[nodiscard]] Vec3 point(std::size_t number) const {
    return foot + ray_heights.at(number) * spacing * normal;
  }
};

/// Lagrange's polynomial through the samples gives the pressure on the wall. The velocity relative to the
/// body vanishes there, so its slope is the same extrapolation of that velocity over the height.
WallStress stress_at_foot(const Case& flow, const WallRay& ray, const BodyState& state,
                          std::span<const RaySample> samples) {
  if (samples.empty()) return {};
  double pressure = 0;
  Vec3 slope;
  for (std::size_t k = 0; k < samples.size(); ++k) {
    double factor = 1;
    for (std::size_t other = 0; other < samples.size(); ++other)
      if (other != k) factor *= ray_heights.at(other) / (ray_heights.at(other) - ray_heights.at(k));
    const auto& [sum, weight] = samples[k];
    const Vec3 relative = sum.velocity / weight - state.velocity_at(ray.point(k) - state.position);
    pressure += factor * sum.pressure / weight;
    slope += factor / (ray_heights.at(k) * ray.spacing) * relative;
  }
  const double viscosity = flow.viscosity_field ? viscosity_at(flow, ray.point(0)) : flow.viscosity;
  const Vec3 shear = viscosity * (slope - dot(slope, ray.normal) * ray.normal);
  return {true, pressure, flow.density * state.rotation.inverse()(shear),
          std::sqrt(norm(shear)) * ray.spacing / 2 / viscosity};
}

std::vector<WallStress> measure_along_rays(Simulation& simulation, std::span<const WallSite> sites) {
  const Case& flow = simulation.flow();
  const LevelPlans plans = plan_levels(flow);
  const std::vector<BodyState> states = simulation.body_states();
  std::vector<WallRay> rays;
  std::vector<Vec3> points;
  for (const WallSite& site : sites) {
    const BodyState& state = states[site.wall];
    const Vec3 foot = moved_point(flow.bodies[site.wall], state, site.position);
    rays.push_back({foot, state.rotation(site.normal), (*plans)[level_at(*plans, foot)].domain.spacing});
    for (std::size_t k = 0; k < ray_heights.size(); ++k) points.push_back(rays.back().point(k));
  }
  const std::vector<RaySample> samples = sample_rays(simulation, *plans, std::move(points));
  std::vector<WallStress> stresses;
  for (std::size_t site = 0; site < sites.size(); ++site) {
    const auto own = std::span(samples).subspan(site * ray_heights.size(), ray_heights.size());
    const auto end = std::ranges::find_if_not(own, &RaySample::is_in_fluid);
    stresses.push_back(stress_at_foot(flow, rays[site], states[sites[site].wall], {own.begin(), end}));
  }
  return stresses;
}

}  // namespace

Domain moving_body_grid(const Case& flow, const Body& body) {
  constexpr int intervals = 4;
  const LevelPlans plans = plan_levels(flow);
  const Box bounds = bounds_of(body.shape, flow.domain);
  int halvings = 0;
  for_each_cell({{}, {intervals + 1, intervals + 1, intervals + 1}}, [&](Int3 node) {
    Vec3 point;
    for (int axis = 0; axis < 3; ++axis)
      point[axis] = std::lerp(bounds.min[axis], bounds.max[axis], double(node[axis]) / intervals);
    halvings = std::max(halvings, (*plans)[level_at(*plans, point)].halvings);
  });
  return halved(flow.domain, halvings);
}

std::vector<WallStress> measure_moving_walls(Simulation& simulation, std::span<const WallSite> sites) {
  constexpr std::size_t batch = 32'768;  // A site takes over a kilobyte.
  std::vector<WallStress> stresses;
  for (std::size_t first = 0; first < sites.size(); first += batch) {
    const std::span<const WallSite> next = sites.subspan(first, std::min(batch, sites.size() - first));
    std::ranges::copy(measure_along_rays(simulation, next), std::back_inserter(stresses));
  }
  return stresses;
}

SharedSites share_sites(const SurfaceOfBody& body, double spacing) {
  constexpr std::size_t most_sites = 20'000;
  const BodySurface& surface = body.surface;
  for (double size = spacing / 2;; size *= 2) {
    SharedSites shared;
    std::map<std::array<double, 6>, std::uint32_t> groups;
    for (std::size_t point = 0; point < surface.points.size() && groups.size() <= most_sites; ++point) {
      std::array<double, 6> group{};
      for (int axis = 0; axis < 3; ++axis) {
        group.at(axis) = std::floor(surface.points[point][axis] / size);
        group.at(3 + axis) = std::round(2 * surface.normals[point][axis]);
      }
      const auto [entry, is_new] = groups.try_emplace(group, std::uint32_t(groups.size()));
      if (is_new) shared.sites.push_back(body.site(point));
      shared.site_of_point.push_back(entry->second);
    }
    if (groups.size() <= most_sites) return shared;
  }
}

}  // namespace ostro
