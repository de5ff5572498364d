#include "io/surface/surface_file.hpp"

#include "io/surface/port_shear.hpp"
#include "solver/simulation.hpp"

namespace ostro {

SurfaceData measure_body_surface(Simulation& simulation, std::size_t body) {
  const Case& flow = simulation.flow();
  BodySurface surface = make_body_surface(flow.domain, flow.bodies.at(body));
  const auto sample = [&](std::span<const Int3> cells) {
    std::vector<CellFlow> flows;
    flows.reserve(cells.size());
    for (const FlowSample& cell : simulation.sample_held(cells))
      flows.push_back({cell.velocity, cell.pressure});
    return flows;
  };
  std::vector<WallStress> stresses =
      measure_wall_stress({flow.domain, simulation.geometry(), flow.bodies[body], body}, surface,
                          flow.density * flow.viscosity, sample);
  mend_shear_at_ports(flow, surface, stresses);
  return {std::move(surface), std::move(stresses)};
}

bool write_body_surface(Simulation& simulation, std::size_t body, const std::filesystem::path& file) {
  const SurfaceData data = measure_body_surface(simulation, body);
  if (simulation.geometry().share.ranks->is_first()) write_polydata(data.surface, data.stresses, file);
  return data.surface.complete;
}

}  // namespace ostro
