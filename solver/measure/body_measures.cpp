#include "solver/measure/body_measures.hpp"

#include "geometry/moving/shape_moments.hpp"
#include "geometry/placement.hpp"
#include "solver/level_places.hpp"

namespace ostro {
namespace {

bool box_holds_body(const Domain& whole, const LevelPlan& plan, const Body& body) {
  const Box bounds = bounds_of(body.shape, whole);
  const Domain& box = plan.domain;
  for (int face = 0; face < 2 * whole.dimensions; ++face) {
    const int axis = face / 2;
    const bool is_within = face % 2 == 0
                               ? bounds.min[axis] >= box.origin[axis]
                               : bounds.max[axis] <= box.origin[axis] + box.cells[axis] * box.spacing;
    if (!lies_on_domain_face(whole, plan, face) && (body.fluid_inside || !is_within)) return false;
  }
  return true;
}

}  // namespace

std::vector<BodyMeasures> measure_bodies(const Hierarchy& levels) {
  const Case& flow = levels.flow();
  std::vector<BodyMeasures> measures = levels.coarsest().geometry().bodies;
  for (int number = 1; number < levels.size(); ++number) {
    const Level& level = levels[number];
    for (std::size_t body = 0; body < measures.size(); ++body) {
      if (box_holds_body(flow.domain, level.plan(), flow.bodies[body]))
        measures[body] = level.geometry().bodies[body];
    }
  }
  const double whole =
      double(volume(flow.domain.cells)) * std::pow(flow.domain.spacing, flow.domain.dimensions);
  for (std::size_t number = 0; number < measures.size(); ++number) {
    const Body& body = flow.bodies[number];
    if (!body.moves()) continue;
    const double enclosed = shape_moments(body, flow.domain).volume;
    measures[number].volume = body.fluid_inside ? std::max(0.0, whole - enclosed) : enclosed;
  }
  return measures;
}

}  // namespace ostro
