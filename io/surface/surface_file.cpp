#include "io/surface/surface_file.hpp"

#include "io/surface/flow_at_walls.hpp"
#include "io/surface/port_shear.hpp"
#include "solver/simulation.hpp"

namespace ostro {
namespace {

struct SurfacesGivenUp : std::exception {};

WallStressMeter meter_for(Simulation& simulation, const std::function<void()>& before_sampling) {
  const auto sample = [sampler = sampler_of(simulation), before_sampling](std::span<const Int3> cells) {
    before_sampling();
    return sampler(cells);
  };
  return {simulation.flow().domain, simulation.geometry(), stress_law_of(simulation), sample};
}

/// Of the bodies from `first` on. Sampling the flow has a fixed cost, which small bodies share.
std::vector<SurfaceData> measure_next_bodies(const Case& flow, const WallStressMeter& meter,
                                             std::size_t first, std::size_t least_points) {
  std::vector<SurfaceData> group;
  for (std::size_t points = 0; points < least_points && first + group.size() < flow.bodies.size();) {
    group.push_back({make_body_surface(flow.domain, flow.bodies[first + group.size()])});
    points += 1 + group.back().surface.points.size();
  }
  std::vector<SurfaceOfBody> surfaces;
  surfaces.reserve(group.size());
  for (std::size_t k = 0; k < group.size(); ++k)
    surfaces.push_back({group[k].surface, first + k, sample_height_of(flow, first + k)});
  std::vector<std::vector<WallStress>> stresses = meter.measure(surfaces);
  for (std::size_t k = 0; k < group.size(); ++k) {
    group[k].stresses = std::move(stresses[k]);
    mend_shear_at_ports(flow, group[k].surface, group[k].stresses);
  }
  return group;
}

}  // namespace

SurfaceData measure_body_surface(Simulation& simulation, std::size_t body) {
  return std::move(measure_next_bodies(simulation.flow(), meter_for(simulation, [] {}), body, 1).at(0));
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
  const WallStressMeter meter = meter_for(simulation, ask);
  try {
    for (std::size_t body = 0; body < flow.bodies.size();) {
      ask();
      for (const SurfaceData& data : measure_next_bodies(flow, meter, body, points_in_group)) {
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
