#include "setup/transport/cadence.hpp"

#include "setup/levels/level_plan.hpp"

namespace ostro {
namespace {

/// Buoyancy stays the same over an interval, and so does a force's effect on the velocity. The time step of a
/// still fluid has been picked for its scalars.
int longest_allowed(const Case& flow, const Scaling& scaling) {
  if (scaling.is_still) return 1;
  if (flow.heat && flow.heat->is_buoyant()) return 8;
  const bool has_solids =
      std::ranges::any_of(flow.bodies, [](const Body& body) { return body.material.has_value(); });
  const bool is_shaken = std::ranges::any_of(flow.acceleration, &Expression::uses_time);
  return has_solids || is_shaken || has_wall_model(flow) || has_moving_bodies(flow) ? longest_interval
                                                                                    : cadence_review;
}

/// The lattice speed that the flow may reach between two reviews. Buoyancy builds up too slowly for that.
double sudden_speed(const Case& flow, const Scaling& scaling) {
  const bool is_gradual = flow.heat && flow.heat->is_buoyant() && !any_boundary(flow, &BoundaryKind::is_port);
  return std::max(scaling.known_velocity, (is_gradual ? 0.5 : 1) * scaling.peak_velocity) /
         scaling.units.velocity();
}

/// The scalars' steps for each of the coarsest level's, so that a pulse's period takes 100 and a decay by 1 /
/// e takes 200.
double rate_for_accuracy(const Case& flow, const Scaling& scaling) {
  double rate = 16 * scaling.pulse_frequency;
  for (const Species& species : flow.species) rate = std::max(rate, 200 * species.decay);
  return rate * scaling.units.time_step;
}

}  // namespace

std::int64_t release_step(double release, double time_step) {
  return release > 0 ? std::llround(std::clamp(release / time_step, 1.0, 1e18)) : 0;
}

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
// at most. The stiffest volumes lie at walls, where a flow that diffuses much is slow.
TransportCadence transport_cadence(const Case& flow, const Scaling& scaling, double speed) {
  const int substeps = plan_levels(flow)->back().substeps();
  const double fastest = 1.1 * std::max(speed, sudden_speed(flow, scaling));
  const double diffusivity = substeps * greatest_diffusivity(flow) / scaling.units.viscosity();
  const double rate = std::max({substeps * 2 * (fastest + flow.domain.dimensions * diffusivity),
                                substeps * stiffest_volume(flow) * diffusivity,
                                std::min(rate_for_accuracy(flow, scaling), 4.0 * substeps)});
  if (rate > 1) return {1, int(std::min(std::ceil(rate), 1e6))};
  for (const int interval : {240, 120, 60, 24, 12, 8, 6, 4, 3, 2}) {
    if (interval <= longest_allowed(flow, scaling) && interval * rate <= 1) return {interval, 1};
  }
  return {};
}

}  // namespace ostro
