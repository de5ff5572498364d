#include "setup/transport/cadence.hpp"

#include "setup/levels/level_plan.hpp"

namespace ostro {
// What passes between the fluid and a solid is held for a whole step, so the solid must stand that too.
double greatest_diffusivity(const Case& flow) {
  double most = 0;
  for (const Species& species : flow.species) most = std::max(most, species.diffusivity);
  if (!flow.heat) return most;
  most = std::max(most, flow.heat->fluid.diffusivity());
  for (const Body& body : flow.bodies) {
    if (!body.material || flow.heat->has_steady_solids) continue;
    const double conductivity = std::min(body.material->conductivity, flow.heat->fluid.conductivity);
    most = std::max(most, conductivity / body.material->capacity());
  }
  return most;
}

double stiffest_volume(const Case& flow) {
  const int dimensions = flow.domain.dimensions;
  return flow.bodies.empty() && flow.refine.empty() ? 3 * dimensions : 4 * dimensions + 4;
}

// A cell stays within its neighbours' range if twice its Courant number and its diffusion number add up to 1
// at most.
TransportCadence transport_cadence(const Case& flow, const Scaling& scaling, double speed) {
  const int substeps = plan_levels(flow)->back().substeps();
  const double fastest = 1.1 * std::max(speed, scaling.peak_velocity / scaling.units.velocity());
  const double diffusivity = substeps * greatest_diffusivity(flow) / scaling.units.viscosity();
  const double rate = substeps * (2 * fastest + stiffest_volume(flow) * diffusivity);
  if (rate > 1) return {1, int(std::min(std::ceil(rate), 1e6))};
  // Buoyancy stays the same over an interval.
  const int longest = flow.heat && flow.heat->is_buoyant() ? 8 : longest_interval;
  for (const int interval : {24, 12, 8, 6, 4, 3, 2}) {
    if (interval <= longest && interval * rate <= 1) return {interval, 1};
  }
  return {};
}

}  // namespace ostro
