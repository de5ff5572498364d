#include "run/motion/motion_kinds.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "setup/boundary_view.hpp"
#include "setup/estimate/drive_timing.hpp"
#include "setup/motion/outline.hpp"

namespace ostro {
namespace {

bool are_zero(const std::array<Course, 3>& courses) { return std::ranges::all_of(courses, &Course::is_zero); }

Vec3 steady_spin_of(const Body& body) {
  return body.is_free() ? Vec3{} : body.moves() ? lasting_spin(body) : body.spin;
}

}  // namespace

std::optional<Rotor> rotor_of(const Body& body, const Case& flow) {
  const Vec3 spin = steady_spin_of(body);
  if (spin == Vec3{}) return std::nullopt;
  const Vec3 axis = spin / norm(spin);
  const double diameter = swept_diameter(body, flow.domain, axis);
  const double turns = norm(spin) / (2 * std::numbers::pi);
  return Rotor{axis, diameter,
               flow.density * std::pow(turns, 3) * std::pow(diameter, flow.domain.dimensions + 2),
               flow.domain.dimensions == 3};
}

bool is_shaken(const Body& body, const Case& flow) {
  if (!body.motion || !body.is_obstacle()) return false;
  const Motion& motion = *body.motion;
  return !are_zero(motion.displacement) && are_zero(motion.angle) && motion.velocity == Vec3{} &&
         motion.spin == Vec3{} && only_bodies_stir(flow);
}

std::optional<std::size_t> rotor_in_vessel(const Case& flow) {
  const auto vessel = std::ranges::find_if(flow.bodies, &Body::fluid_inside);
  if (vessel == flow.bodies.end() || any_boundary(flow, &BoundaryKind::is_port)) return std::nullopt;
  // A body that turns with its vessel ends up with no torque to compare with.
  const auto rotor = std::ranges::find_if(flow.bodies, [&](const Body& body) {
    const Vec3 spin = steady_spin_of(body);
    return body.is_obstacle() && spin != Vec3{} && spin != steady_spin_of(*vessel);
  });
  if (rotor == flow.bodies.end()) return std::nullopt;
  const Vec3 axis = steady_spin_of(*rotor) / norm(steady_spin_of(*rotor));
  const auto is_along_axis = [&](Vec3 vector) { return norm(cross(axis, vector)) <= 1e-6 * norm(vector); };
  const auto stays_on_axis = [&](const Body& body) {
    const Vec3 spin = steady_spin_of(body);
    if (spin == Vec3{}) return !body.moves();
    return is_along_axis(spin) && is_along_axis(body.center - rotor->center) &&
           (!body.motion || (are_zero(body.motion->displacement) && body.motion->velocity == Vec3{}));
  };
  // A force across the axis has a torque of its own.
  for (int direction = 0; direction < 3; ++direction)
    if (!flow.acceleration.at(direction).is_zero() && std::abs(axis[direction]) < 1) return std::nullopt;
  if (!std::ranges::all_of(flow.bodies, stays_on_axis)) return std::nullopt;
  return std::size_t(rotor - flow.bodies.begin());
}

}  // namespace ostro
