#include "setup/estimate/scalar_layers.hpp"

#include "setup/estimate/prescribed.hpp"
#include "setup/friction_laws.hpp"

namespace ostro {
namespace {

/// Churchill and Ozoe's (1973) for a laminar layer along a plate, and Colburn's (1933) for a turbulent one.
double plate_nusselt(double reynolds, double prandtl) {
  if (reynolds > transition_reynolds) return 0.037 * std::pow(reynolds, 0.8) * std::cbrt(prandtl);
  return 0.6774 * std::sqrt(reynolds) * std::cbrt(prandtl) /
         std::pow(1 + std::pow(0.0468 / prandtl, 2.0 / 3), 0.25);
}

/// Graetz's limit joined to Leveque's, or Dittus and Boelter's for a turbulent duct.
double duct_nusselt(double reynolds, double prandtl, double length_in_diameters) {
  if (reynolds > turbulent_reynolds)
    return std::max(0.023 * std::pow(reynolds, 0.8) * std::pow(prandtl, 0.4), 3.66);
  return std::cbrt(std::pow(3.66, 3) + std::pow(1.615, 3) * reynolds * prandtl / length_in_diameters);
}

/// Churchill and Chu's (1975) for a vertical plate, at any Rayleigh number.
double free_convection_nusselt(double rayleigh, double prandtl) {
  const double root = 0.825 + 0.387 * std::pow(rayleigh, 1.0 / 6) /
                                  std::pow(1 + std::pow(0.492 / prandtl, 9.0 / 16), 8.0 / 27);
  return root * root;
}

}  // namespace

double size_of_surface(const Case& flow, const ScalarSurface& surface) {
  const Domain& domain = flow.domain;
  if (surface.body != nullptr) {
    if (const auto* ball = std::get_if<Sphere>(&surface.body->shape)) return 2 * ball->radius;
    if (const auto* rod = std::get_if<Cylinder>(&surface.body->shape)) return 2 * rod->radius;
  }
  const Vec3 sides = surface.bounds.max - surface.bounds.min;
  double size = 0;
  for (int axis = 0; axis < domain.dimensions; ++axis)
    if (surface.face || sides[axis] < (domain.cells[axis] - 0.5) * domain.spacing)
      size = std::max(size, sides[axis]);
  return size > 0 ? size : longest_side(domain);
}

double scalar_layer_thickness(const Case& flow, const FlowEstimate& estimate, const ScalarSurface& surface,
                              double diffusivity, double difference) {
  const Domain& domain = flow.domain;
  const double size = size_of_surface(flow, surface), prandtl = flow.viscosity / diffusivity;
  const bool lines_duct = estimate.passage_diameter > 0 &&
                          (surface.face || (surface.body != nullptr && !surface.body->is_obstacle()));
  // Each way of exchange gives a conductance, in 1/m.
  const double diameter = estimate.passage_diameter;
  const double forced =
      lines_duct ? duct_nusselt(estimate.passage_speed * diameter / flow.viscosity, prandtl,
                                estimate.periodic.is_duct ? HUGE_VAL : longest_side(domain) / diameter) /
                       diameter
                 : plate_nusselt(estimate.forced_speed * size / flow.viscosity, prandtl) / size;
  double free = 0;
  if (flow.heat && flow.heat->is_buoyant()) {
    const double thermal = flow.heat->fluid.diffusivity();
    const double lift = std::abs(flow.heat->expansion * difference) * norm(flow.heat->gravity);
    free = free_convection_nusselt(lift * std::pow(size, 3) / (flow.viscosity * thermal),
                                   flow.viscosity / thermal) *
           std::cbrt(thermal / diffusivity) / size;
  }
  const double conduction = 2 / (surface.face ? domain.cells[*surface.face / 2] * domain.spacing : size);
  return 1 / std::max(std::cbrt(std::pow(forced, 3) + std::pow(free, 3)), conduction);
}

}  // namespace ostro
