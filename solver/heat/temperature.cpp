#include "solver/heat/temperature.hpp"

namespace ostro {
namespace {

ScalarModel::Boundary thermal_rule(const ScalarBoundary& boundary, const Heat& heat) {
  if (const Body* body = boundary.body) {
    if (body->material) return {FaceRule::conjugate};
    if (body->power) return {FaceRule::given_flux, *body->power, true};
  }
  if (boundary.given.heat_flux) return {FaceRule::given_flux, *boundary.given.heat_flux};
  return boundary.rule_for(boundary.given.temperature, heat.initial);
}

}  // namespace

ScalarModel temperature_model(const Case& flow, const Heat& heat) {
  ScalarModel model{.diffusivity = heat.fluid.diffusivity(),
                    .capacity = heat.fluid.capacity(),
                    .offset = heat.reference,
                    .scale = 1,
                    .eddy_share = 1 / turbulent_prandtl,
                    .buoyancy = -heat.expansion * heat.gravity,
                    .initial = heat.initial,
                    .source = heat.source,
                    .has_steady_solids = heat.has_steady_solids};
  for (std::size_t number = 0; number < boundary_count(flow); ++number) {
    const ScalarBoundary boundary = ScalarBoundary::of(flow, number);
    model.boundaries.emplace_back(thermal_rule(boundary, heat)).reaches_solids = !boundary.kind.is_port();
  }
  for (std::size_t number = 0; number < flow.bodies.size(); ++number) {
    const Body& body = flow.bodies[number];
    if (!body.material) continue;
    model.solids.resize(flow.bodies.size());
    model.solids[number] = {body.material->conductivity / heat.fluid.conductivity,
                            body.material->capacity() / heat.fluid.capacity(),
                            body.initial_temperature.value_or(heat.initial), body.power.value_or(0)};
  }
  return model;
}

}  // namespace ostro
