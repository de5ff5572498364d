#include "setup/hydrostatics.hpp"

#include <fmt/format.h>

namespace ostro {
namespace {

Vec3 center_of_domain(const Domain& domain) {
  return 0.5 * (domain.center_of({}) + domain.center_of(domain.cells - Int3{1, 1, 1}));
}

Expression less(const Expression& value, double constant) {
  if (constant == 0) return value;
  if (value.is_constant()) return value() - constant;
  return {fmt::format("({}) - ({})", value.text(), constant), {}};
}

}  // namespace

Vec3 center_of_face(const Domain& domain, int face) {
  Vec3 center = center_of_domain(domain);
  center[face / 2] = domain.origin[face / 2] + (face % 2) * domain.cells[face / 2] * domain.spacing;
  return center;
}

void choose_hydrostatics(const Case& flow, Units& units) {
  const Domain& domain = flow.domain;
  for (int axis = 0; axis < domain.dimensions; ++axis) {
    const Expression& component = flow.acceleration[axis];
    units.gravity[axis] = !domain.periodic[axis] && component.is_constant() ? component() : 0;
  }
  units.gravity = flow.numerics.balanced_acceleration.value_or(units.gravity);

  units.datum = center_of_domain(domain);
  for (auto opening = flow.openings.rbegin(); opening != flow.openings.rend(); ++opening) {
    if (opening->type == OpeningType::pressure) units.datum = opening->center;
  }
  for (int face = 2 * domain.dimensions - 1; face >= 0; --face) {
    if (holds_pressure(flow.faces[face])) units.datum = center_of_face(domain, face);
  }
}

VectorExpression unbalanced_acceleration(const VectorExpression& acceleration, const Units& units) {
  return {less(acceleration[0], units.gravity.x), less(acceleration[1], units.gravity.y),
          less(acceleration[2], units.gravity.z)};
}

Expression without_hydrostatic(const Expression& pressure, Vec3 center, const Units& units) {
  if (units.gravity == Vec3{}) return pressure;
  if (!pressure.uses_position()) return less(pressure, units.hydrostatic_pressure(center));
  std::string text = "(" + pressure.text() + ")";
  for (int axis = 0; axis < units.dimensions; ++axis)
    text += fmt::format(" - ({}) * ({} - ({}))", units.density * units.gravity[axis], "xyz"[axis],
                        units.datum[axis]);
  return {text, {}};
}

Expression initial_lattice_pressure(const Case& flow, const Units& units) {
  return flow.initial_pressure ? without_hydrostatic(*flow.initial_pressure, units.datum, units)
                               : Expression(units.pressure_level);
}

}  // namespace ostro
