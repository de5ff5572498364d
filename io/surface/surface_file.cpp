#include "io/surface/surface_file.hpp"

#include "geometry/moving/moved_shape.hpp"
#include "io/surface/flow_at_walls.hpp"
#include "io/surface/level_walls.hpp"
#include "io/surface/port_shear.hpp"
#include "solver/simulation.hpp"

namespace ostro {
namespace {

struct SurfacesGivenUp : std::exception {};

void move_surface(const Body& body, const BodyState& state, SurfaceData& data) {
  data.rotation = state.rotation;
  for (Vec3& point : data.surface.points) {
    point = moved_point(body, state, point);
    data.velocities.push_back(state.velocity_at(point - state.position));
  }
  for (Vec3& normal : data.surface.normals) normal = state.rotation(normal);
  for (WallStress& stress : data.stresses) stress.shear = state.rotation(stress.shear);
}

/// Of the bodies from `first` on. Sampling the flow has a fixed cost, which small bodies share.
std::vector<SurfaceData> measure_next_bodies(const Simulation& simulation, const LevelStressMeter& meter,
                                             std::span<const Domain> grids, std::size_t first,
                                             std::size_t least_points) {
  const Case& flow = simulation.flow();
  std::vector<SurfaceData> group;
  for (std::size_t points = 0; points < least_points && first + group.size() < flow.bodies.size();) {
    const std::size_t body = first + group.size();
    group.push_back({make_body_surface(grids[body], flow.bodies[body])});
    points += 1 + group.back().surface.points.size();
  }
  std::vector<SurfaceOfBody> surfaces;
  surfaces.reserve(group.size());
  for (std::size_t k = 0; k < group.size(); ++k)
    surfaces.push_back({group[k].surface, first + k, sample_height_of(flow, first + k)});
  std::vector<std::vector<WallStress>> stresses =
      measure_thinned_surfaces(surfaces, grids.subspan(first), *flow.execution.ranks,
                               [&](std::span<const WallSite> sites) { return meter.measure(sites); });
  for (std::size_t k = 0; k < group.size(); ++k) {
    group[k].stresses = std::move(stresses[k]);
    if (const Body& body = flow.bodies[first + k]; body.moves()) {
      move_surface(body, image_in_domain(body, flow.domain, simulation.body_states()[first + k]), group[k]);
    } else {
      mend_shear_at_ports(flow, group[k].surface, group[k].stresses);
    }
  }
  return group;
}

}  // namespace

SurfaceData measure_body_surface(Simulation& simulation, std::size_t body) {
  return std::move(
      measure_next_bodies(simulation, LevelStressMeter(simulation), body_grids(simulation), body, 1).at(0));
}

bool measure_body_surfaces(Simulation& simulation,
                           const std::function<void(std::size_t, const SurfaceData&)>& take,
                           const std::function<bool()>& gives_up) {
  constexpr std::size_t points_in_group = 30'000;
  const Case& flow = simulation.flow();
  if (flow.bodies.empty()) return true;
  const auto ask = [&] {
    if (gives_up()) throw SurfacesGivenUp();
  };
  const LevelStressMeter meter(simulation, ask);
  const std::vector<Domain> grids = body_grids(simulation);
  try {
    for (std::size_t body = 0; body < flow.bodies.size();) {
      ask();
      for (const SurfaceData& data : measure_next_bodies(simulation, meter, grids, body, points_in_group)) {
        ask();
        take(body++, data);
      }
    }
  } catch (const SurfacesGivenUp&) {
    return false;
  }
  return true;
}

}  // namespace ostro
