#include "setup/estimate/hydrostatics.hpp"

#include <fmt/format.h>

namespace ostro {
namespace {

Expression less(const Expression& value, double constant) {
  if (constant == 0) return value;
  if (value.is_constant()) return value() - constant;
  return {fmt::format("({}) - ({})", value.text(), constant), {}};
}

}  // namespace

Hydrostatics balance_gravity(const Case& flow) {
  const Domain& domain = flow.domain;
  Hydrostatics still{.dimensions = domain.dimensions, .density = flow.density};
  for (int axis = 0; axis < domain.dimensions; ++axis) {
    const Expression& component = flow.acceleration[axis];
    still.gravity[axis] = !domain.periodic[axis] && component.is_constant() ? component() : 0;
  }
  still.gravity = flow.numerics.balanced_acceleration.value_or(still.gravity);

  const std::vector<BoundaryView> held = boundaries_with(flow, &BoundaryKind::holds_pressure);
  still.datum = held.empty() ? center_of_domain(domain) : held.front().center;
  return still;
}

VectorExpression unbalanced_acceleration(const VectorExpression& acceleration, const Hydrostatics& still) {
  return {less(acceleration[0], still.gravity.x), less(acceleration[1], still.gravity.y),
          less(acceleration[2], still.gravity.z)};
}

Expression without_hydrostatic(const Expression& pressure, Vec3 center, const Hydrostatics& still) {
  if (still.gravity == Vec3{}) return pressure;
  if (!pressure.uses_position()) return less(pressure, still.hydrostatic_pressure(center));
  std::string text = fmt::format("({})", pressure.text());
  for (int axis = 0; axis < still.dimensions; ++axis)
    text += fmt::format(" - ({}) * ({} - ({}))", still.density * still.gravity[axis], "xyz"[axis],
                        still.datum[axis]);
  return {text, {}};
}

Expression initial_lattice_pressure(const Case& flow, const Hydrostatics& still) {
  return flow.initial_pressure ? without_hydrostatic(*flow.initial_pressure, still.datum, still)
                               : Expression(still.pressure_level);
}

}  // namespace ostro
