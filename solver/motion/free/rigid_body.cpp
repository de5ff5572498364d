#include "solver/motion/free/rigid_body.hpp"

#include "backend/dynamics/newton_euler.hpp"
#include "boundary/immersed_wall.hpp"
#include "geometry/moving/shape_moments.hpp"

namespace ostro {
namespace {

double mass_of_cell(const Units& units) { return units.density * units.area() * units.spacing; }

/// The mass is in cells of fluid. The arm of its centre, and its inertia about that for a unit mass, are in SI
/// units.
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
    throw Error(ExitCode::bad_input, "body '" + body.name +
                                              "' encloses no volume, so a density gives it no mass; give "
                                              "motion.mass instead", body.motion->where);
  }
  std::array<Vec3, 3> inertia;
  for (int row = 0; row < 3; ++row)
    inertia[row] = free.inertia ? (*free.inertia)[row] / mass * dynamics::unit_vector(row) : shape.inertia[row];
  return moments_about_pivot(mass / mass_of_cell(units), free.center_of_mass.value_or(shape.centroid) - body.center,
                             inertia, units.spacing);
}

/// The share of the displaced fluid without which the rest would outweigh the body in none of its free motions.
/// Power iteration finds the greatest ratio of the two masses.
double excess_share(const dynamics::RigidBody& body, const dynamics::MassMoments& displaced) {
  dynamics::RigidBody bare{.solid = body.solid};
  std::ranges::copy(body.is_free, bare.is_free);
  const dynamics::SpatialMatrix mobility = dynamics::mobility_of(bare, {});
  dynamics::Spatial motion{{0.9, 0.8, 0.7}, {0.3, 0.2, 0.1}};
  double ratio = 1;
  for (int round = 0; round < 100 && ratio > 0; ++round) {
    motion = mobility * displaced.momentum({}, 1 / ratio * motion);
    ratio = std::hypot(norm(motion.linear), norm(motion.angular));
  }
  return ratio > 1 ? 1 - 1 / ratio : 0;
}

/// The sheet and the excess delay the body's answer to a force, which would feed an oscillation. A spring looks ahead by a
/// bound of that delay, and by up to a step more if it is too stiff for the time step.
dynamics::Spatial spring_leads(const dynamics::RigidBody& body) {
  dynamics::RigidBody loose = body;
  loose.stiffness = loose.damping = {};
  const dynamics::SpatialMatrix mobility = dynamics::mobility_of(loose, {});
  dynamics::Spatial leads;
  for (int k = 0; k < dynamics::freedoms; ++k) {
    if (!body.is_free[k]) continue;
    dynamics::Spatial unit;
    unit[k] = 1;
    const double sheet = body.sheet.momentum({}, unit)[k], solid = body.solid.momentum({}, unit)[k];
    double square_frequency = 0;
    for (int j = k / 3 * 3; j < k / 3 * 3 + 3; ++j) square_frequency += body.stiffness[k] * mobility.rows[j][j];
    const double excess = body.excess.momentum({}, unit)[k];
    leads[k] = 2 * sheet / (solid + sheet / 2) + excess / (solid + excess + sheet) / body.excess_rate + square_frequency / (1 + square_frequency);
  }
  return leads;
}

}  // namespace

dynamics::RigidBody rigid_body_of(const Case& whole, const Level& level, const LevelShape& shape, int index) {
  const Body& body = whole.bodies[shape.body];
  const FreeMotion& free = *body.motion->free;
  const Units& units = level.units();
  const ShapeMoments moments = shape_moments(body, whole.domain);
  const double mass = mass_of_cell(units), inertia = mass * units.spacing * units.spacing;
  const double time = units.time_step;

  dynamics::RigidBody rigid{
      .shape = index,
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
  for (const SurfacePoint& marker : shape.markers)
    rigid.sheet.add_point(dragged_thickness * marker.area, widened(marker.position));
  const auto displaced = [&](double share) {
    return moments_about_pivot(share * rigid.volume, moments.centroid - body.center, moments.inertia, units.spacing);
  };
  rigid.excess = displaced(excess_share(rigid, displaced(1)));
  const double viscosity = std::max(whole.viscosity / units.viscosity(), least_core_viscosity);
  rigid.excess_rate = core_share(double{DistanceTable::inner_band}, viscosity);
  rigid.spring_lead = spring_leads(rigid);
  return rigid;
}

}  // namespace ostro
