#include "solver/motion/free/rigid_body.hpp"

#include "geometry/moving/shape_moments.hpp"
#include "solver/motion/free/flow_response.hpp"

namespace ostro {
namespace {

double mass_of_cell(const Units& units) { return units.density * units.area() * units.spacing; }

/// The mass is in cells of fluid. The arm of its centre, and its inertia about that for a unit mass, are in
/// SI units.
dynamics::MassMoments moments_about_pivot(double mass, Vec3 arm, const std::array<Vec3, 3>& inertia,
                                          double spacing) {
  dynamics::MassMoments moments;
  for (int row = 0; row < 3; ++row) moments.inertia[row] = mass / (spacing * spacing) * inertia[row];
  moments.add_point(mass, arm / spacing);
  return moments;
}

dynamics::MassMoments solid_moments(const Body& body, const ShapeMoments& shape, const Units& units) {
  const FreeMotion& free = *body.motion->free;
  const double mass = free.mass ? *free.mass : free.density.value() * shape.volume;
  if (!(mass > 0)) {
    throw Error(ExitCode::bad_input,
                "body '" + body.name +
                    "' encloses no volume, so a density gives it no mass; give "
                    "motion.mass instead",
                body.motion->where);
  }
  std::array<Vec3, 3> inertia;
  for (int row = 0; row < 3; ++row)
    inertia[row] =
        free.inertia ? (*free.inertia)[row] / mass * dynamics::unit_vector(row) : shape.inertia[row];
  return moments_about_pivot(mass / mass_of_cell(units),
                             free.center_of_mass.value_or(shape.centroid) - body.center, inertia,
                             units.spacing);
}

/// Gives all that the markers have no part in, and the moments of the displaced fluid.
std::pair<dynamics::RigidBody, dynamics::MassMoments> uncoupled_body(const Case& whole, const Level& level,
                                                                     const Body& body) {
  const FreeMotion& free = *body.motion->free;
  const Units& units = level.units();
  const ShapeMoments moments = shape_moments(body, whole.domain);
  const double mass = mass_of_cell(units), inertia = mass * units.spacing * units.spacing;
  const double time = units.time_step;

  dynamics::RigidBody rigid{
      .solid = solid_moments(body, moments, units),
      .volume = moments.volume * units.density / mass,
      .centroid = (moments.centroid - body.center) / units.spacing,
      .gravity = (free.gravity + units.gravity) / units.acceleration(),
      .has_driving_force = whole.bulk_velocity.has_value(),
      .anchor = to_lattice(level, {.position = body.center}).position,
      .stiffness = {time * time / mass * free.stiffness, time * time / inertia * free.angular_stiffness},
      .damping = {time / mass * free.damping, time / inertia * free.angular_damping}};
  for (int axis = 0; axis < 3; ++axis) {
    rigid.is_free[axis] = free.translates[axis] && axis < units.dimensions;
    rigid.is_free[3 + axis] = free.rotates[axis] && (units.dimensions == 3 || axis == 2);
    if (const Expression& given = whole.acceleration[axis]; given.is_constant())
      rigid.lattice_gravity[axis] = (given() - units.gravity[axis]) / units.acceleration();
  }
  rigid.mass = rigid.solid.mass;
  rigid.center_of_mass = rigid.solid.first / rigid.mass;
  return {rigid,
          moments_about_pivot(rigid.volume, moments.centroid - body.center, moments.inertia, units.spacing)};
}

}  // namespace

bool is_light_body(const Case& whole, const Level& level, const Body& body) {
  if (!body.is_free()) return false;
  const auto [rigid, displaced] = uncoupled_body(whole, level, body);
  return greatest_mass_ratio(rigid, displaced, rigid.solid) > 0.95;
}

dynamics::RigidBody rigid_body_of(const Case& whole, const Level& level, const LevelShape& shape, int index) {
  auto [rigid, displaced] = uncoupled_body(whole, level, whole.bodies[shape.body]);
  rigid.shape = index;
  couple_to_flow(rigid, shape, displaced, level);
  return rigid;
}

}  // namespace ostro
