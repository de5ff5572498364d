#include "io/surface/wall_survey.hpp"

#include <algorithm>
#include <cmath>
#include <tuple>

#include "backend/grid/patch.hpp"
#include "backend/grid/scramble.hpp"
#include "geometry/least_squares.hpp"
#include "io/surface/flow_at_walls.hpp"
#include "io/surface/level_walls.hpp"
#include "solver/motion/moving_bodies.hpp"
#include "solver/simulation.hpp"

namespace ostro {
namespace {

constexpr std::uint64_t sites_of_wall = 2048, least_sites_of_wall = 16, sites_of_all_bodies = 32'768;

/// The site at which a link along an axis meets a wall.
struct LinkSite {
  std::int64_t link = 0;  ///< A number that is the same for any split.
  WallSite site;
  double area = 1;
  int level = 0;
};

std::int64_t link_number(const Domain& domain, Int3 cell, int direction) {
  return 32 * domain.number_of(cell) + direction;
}

bool is_among_chosen(std::int64_t link, std::uint64_t links, std::uint64_t wanted) {
  return scramble(golden_gamma + link) % (1 + links / wanted) == 0;
}

/// Each level thins its own sites. Returns what a chosen one stands for, beside those of other levels.
double weight_of_chosen(const LevelPlan& plan, std::uint64_t links, std::uint64_t wanted) {
  const std::uint64_t thinning = 1 + links / wanted;
  return plan.is_alone() ? 1 : double(thinning) * plan.cell_share() * plan.substeps();
}

/// An opening is no wall.
bool lies_in_opening(const Case& flow, Vec3 position, double spacing) {
  return std::ranges::any_of(flow.openings, [&](const Opening& opening) {
    const double height = dot(position - opening.center, opening.normal);
    return std::abs(height) <= 1.5 * spacing &&
           norm(position - opening.center - height * opening.normal) <= opening.radius + spacing;
  });
}

/// The links of one cell that lean the way of `along` end on a plane m . x = 1, whose normal is -m.
Vec3 normal_of_cut(const Voxelization& geometry, std::span<const CutLink> links, const CutLink& along) {
  const Int3 axis = geometry.velocities[along.direction];
  LeastSquares fit(3, links.size());
  for (const CutLink& link : links) {
    const Int3 step = geometry.velocities[link.direction];
    const Vec3 end = std::max(double(link.fraction), 1e-4) * to_real(step);
    if (link.body == along.body && dot(step, axis) > 0) fit.add_sample({end.x, end.y, end.z}, 1);
  }
  Vec3 plane;
  for (int component = 0; component < 3; ++component)
    for (const double weight : fit.weights_for_coefficient(component)) plane[component] += weight;
  return dot(plane, to_real(axis)) > 0 ? -1 / norm(plane) * plane : -1.0 * to_real(axis);
}

void add_body_sites(const Simulation& simulation, int level, std::vector<LinkSite>& sites) {
  const Case& flow = simulation.flow_of(level);
  const LevelPlan& plan = simulation.plan(level);
  const Voxelization& geometry = simulation.geometry(level);
  if (flow.bodies.empty()) return;
  const auto is_own_along_axis = [&](const CutLink& link) {
    const Int3 step = geometry.velocities[link.direction];
    return dot(step, step) == 1 && geometry.share.owned.contains(link.cell) && plan.is_active(link.cell);
  };
  std::vector<std::uint64_t> counts(flow.bodies.size());
  for (const CutLink& link : geometry.links) counts[link.body] += is_own_along_axis(link) ? 1 : 0;
  geometry.share.ranks->sum(counts);

  const std::uint64_t wanted =
      std::clamp(sites_of_all_bodies / flow.bodies.size(), least_sites_of_wall, sites_of_wall);
  for (const CutLink& link : geometry.links) {
    const std::int64_t number = link_number(flow.domain, link.cell, link.direction);
    if (!is_own_along_axis(link) || !is_among_chosen(number, counts[link.body], wanted)) continue;
    const Body& body = flow.bodies[link.body];
    const Vec3 step = to_real(geometry.velocities[link.direction]);
    const auto of_cell = geometry.links_of(link.cell);
    const Vec3 normal = body.is_image() ? -1.0 * step : normal_of_cut(geometry, of_cell, link);
    Vec3 position = flow.domain.center_of(link.cell) + link.fraction * flow.domain.spacing * step;
    // The wall's velocity is that of the body itself, not of its periodic image.
    for (int axis = 0; axis < 3; ++axis)
      position[axis] -= link.image[axis] * flow.domain.cells[axis] * flow.domain.spacing;
    // A unit of area meets |n| links along each axis, and the squares of those add up to 1.
    sites.push_back({number,
                     {position, normal, link.body, sample_height_of(simulation.flow(), link.body)},
                     -dot(normal, step) * weight_of_chosen(plan, counts[link.body], wanted),
                     level});
  }
}

void add_face_sites(const Simulation& simulation, int level, std::vector<LinkSite>& sites) {
  const Case& flow = simulation.flow();
  const LevelPlan& plan = simulation.plan(level);
  const Domain& domain = simulation.flow_of(level).domain;
  const Voxelization& geometry = simulation.geometry(level);
  for (int face = 0; face < 2 * domain.dimensions; ++face) {
    const int axis = face / 2, layer = face % 2 == 0 ? 0 : domain.cells[axis] - 1;
    if (!has_wall_model(flow, flow.faces[face])) continue;
    CellBox whole{{}, domain.cells};
    whole.begin[axis] = layer;
    whole.end[axis] = layer + 1;
    // Only a face of the domain has active cells beside it.
    const std::int64_t links = plan.is_alone() ? volume(whole.extents()) : plan.active.count(whole);
    const CellBox beside = common_cells(whole, geometry.share.owned);
    const auto wall = std::uint32_t(flow.bodies.size() + face);
    for_each_cell(beside, [&](Int3 cell) {
      const std::int64_t number = link_number(domain, cell, face);
      if (geometry.solid[cell] || !plan.is_active(cell) || !is_among_chosen(number, links, sites_of_wall))
        return;
      const Vec3 normal = inward_normal(face);
      sites.push_back(
          {number,
           {domain.center_of(cell) - domain.spacing / 2 * normal, normal, wall, sample_height_of(flow, wall)},
           weight_of_chosen(plan, links, sites_of_wall),
           level});
    });
  }
}

/// Each moving body gives some of its markers on the finest level that has it, put back on its surface.
void add_moving_sites(const Simulation& simulation, WallSpread& spread) {
  const Case& flow = simulation.flow();
  if (simulation.moving_bodies() == nullptr) return;
  const std::size_t wanted =
      std::clamp(sites_of_all_bodies / flow.bodies.size(), least_sites_of_wall, sites_of_wall);
  std::vector<bool> is_done(flow.bodies.size());
  for (int level = simulation.level_count() - 1; level >= 0; --level) {
    for (const LevelShape& shape : simulation.moving_bodies()->shapes(level)) {
      if (is_done[shape.body]) continue;
      is_done[shape.body] = true;
      const DistanceTable distance = shape.distance.table();
      for (std::int64_t k = 0; k < std::ssize(shape.markers); ++k) {
        if (!is_among_chosen(k, shape.markers.size(), wanted)) continue;
        const auto& [position, normal, area] = shape.markers[k];
        const Vec3 own = widened(position - distance(position) * normal);
        spread.sites.push_back({flow.bodies[shape.body].center + simulation.plan(level).domain.spacing * own,
                                widened(normal), std::uint32_t(shape.body)});
        spread.areas.push_back(area);
      }
    }
  }
}

WallSpread join_sites(const Simulation& simulation, std::vector<LinkSite> own) {
  const Case& flow = simulation.flow();
  std::erase_if(own, [&](const LinkSite& found) {
    return lies_in_opening(flow, found.site.position, simulation.flow_of(found.level).domain.spacing);
  });
  std::vector<LinkSite> all = flow.execution.ranks->gather_on_all<LinkSite>(own);
  std::ranges::sort(
      all, {}, [](const LinkSite& found) { return std::tuple(found.site.wall, found.level, found.link); });
  WallSpread spread;
  for (const LinkSite& found : all) {
    spread.sites.push_back(found.site);
    spread.areas.push_back(found.area);
  }
  return spread;
}

}  // namespace

std::vector<WallFigures> WallSpread::figures(std::span<const WallStress> stresses, std::size_t walls) const {
  std::vector<double> wetted_areas(walls);
  for (std::size_t k = 0; k < stresses.size(); ++k)
    wetted_areas[sites[k].wall] += stresses[k].wetted ? areas[k] : 0;
  std::vector<WallFigures> all(walls);
  for (std::size_t k = 0; k < stresses.size(); ++k) {
    if (!stresses[k].wetted) continue;
    WallFigures& wall = all[sites[k].wall];
    const double share = areas[k] / wetted_areas[sites[k].wall];
    wall = {true, wall.shear + share * stresses[k].shear, wall.mean_y_plus + share * stresses[k].y_plus,
            std::max(wall.max_y_plus, stresses[k].y_plus)};
  }
  return all;
}

WallSpread spread_over_faces(const Simulation& simulation) {
  std::vector<LinkSite> own;
  for (int level = 0; level < simulation.level_count(); ++level) add_face_sites(simulation, level, own);
  return join_sites(simulation, std::move(own));
}

std::vector<WallFigures> survey_walls(Simulation& simulation) {
  const Case& flow = simulation.flow();
  const std::size_t walls = flow.bodies.size() + flow.faces.size();
  if (flow.bodies.empty() && !has_wall_model(flow)) return std::vector<WallFigures>(walls);
  std::vector<LinkSite> own;
  for (int level = 0; level < simulation.level_count(); ++level) {
    add_body_sites(simulation, level, own);
    add_face_sites(simulation, level, own);
  }
  WallSpread spread = join_sites(simulation, std::move(own));
  add_moving_sites(simulation, spread);
  const LevelStressMeter meter(simulation);
  std::vector<WallFigures> figures = spread.figures(meter.measure(spread.sites), walls);
  flow.execution.ranks->broadcast(figures);
  return figures;
}

}  // namespace ostro
