#include "setup/estimate/reference_directions.hpp"

#include <algorithm>
#include <cmath>

#include "geometry/placement.hpp"
#include "setup/estimate/ports.hpp"
#include "setup/estimate/prescribed.hpp"
#include "setup/motion/motion_estimate.hpp"

namespace ostro {
namespace {

/// The direction of the strongest inflow, or else of the pressures' push, or else of the force.
Vec3 driven_direction(const Case& flow) {
  const std::vector<Port> ports = ports_of(flow, hydrostatics_of(flow));
  Vec3 blown, pushed;
  for (const Port& port : ports) {
    const double peak = time_course_of(flow.domain, port).peak;
    const Vec3 normal = port.boundary.normal;
    // A far field blows through its sides too, and the areas of those must not count.
    if (port.holds_pressure) {
      pushed += peak * normal;
    } else if (std::abs(peak) > norm(blown)) {
      blown = peak * normal;
    }
  }
  if (blown != Vec3{}) return blown;
  if (pushed != Vec3{}) return pushed;
  for (int axis = 0; axis < flow.domain.dimensions; ++axis) {
    const Expression& force = flow.acceleration[axis];
    if (flow.domain.periodic[axis] && !force.is_zero()) {
      if (!force.is_constant()) return inward_normal(2 * axis);
      pushed[axis] = force();
    }
  }
  return pushed;
}

/// The direction of a uniform inflow, unless a wall or a slip face turns it.
std::optional<Vec3> free_stream(const Case& flow) {
  const auto is_inlet = [](const Face& face) {
    return face.kind().brings_flow() && std::ranges::all_of(face.velocity, &Expression::is_constant);
  };
  const auto* inlet = std::ranges::find_if(flow.faces, is_inlet);
  if (inlet == flow.faces.end()) return std::nullopt;
  const Vec3 stream = evaluate(inlet->velocity, {});
  for (int face = 0; face < 2 * flow.domain.dimensions; ++face) {
    if (stream[face / 2] != 0 && flow.faces[face].kind().is_impermeable()) return std::nullopt;
  }
  const bool is_oblique = int(stream.x != 0) + int(stream.y != 0) + int(stream.z != 0) > 1;
  return is_oblique ? std::optional(stream / norm(stream)) : std::nullopt;
}

/// The direction in which the fluid passes the leading body, if its own travel decides that.
std::optional<Vec3> passing_direction(const Case& flow) {
  const Vec3 stream = uniform_stream(flow);
  if (stream == Vec3{} && driven_direction(flow) != Vec3{}) return std::nullopt;
  const MotionEstimate motion = estimate_motion(flow, norm(stream));
  const MotionFigures& leader = motion.leading();
  const bool is_carried = flow.bodies[leader.body].is_free() && stream != Vec3{};
  if (const Vec3 passing = stream - leader.drift;
      !is_carried && leader.drift != Vec3{} && norm(passing) > 0.05 * norm(stream))
    return passing / norm(passing) + Vec3{};
  if (stream != Vec3{} || leader.travel_speed == 0) return std::nullopt;
  return inward_normal(2 * leader.axis);
}

/// The face that is the ground, if one stands out among those along the flow.
std::optional<int> ground_face(const Case& flow) {
  const Domain& domain = flow.domain;
  const auto obstacle = std::ranges::find_if(flow.bodies, &Body::is_obstacle);
  if (obstacle == flow.bodies.end()) return std::nullopt;
  const Box body = bounds_of(obstacle->shape, domain), box = bounds_of(Voxels{}, domain);
  std::vector<int> walls, rolling, beneath, near;
  for (int face = 0; face < 2 * domain.dimensions; ++face) {
    const int axis = face / 2;
    const Face& side = flow.faces[face];
    if (std::abs(flow.reference.drag_direction[axis]) > 0.7) continue;
    const double below = body.min[axis] - box.min[axis], above = box.max[axis] - body.max[axis];
    // A slip face that cuts the body is a plane of symmetry.
    const bool may_be_ground = side.kind().is_wall() || (side.kind().is_slip() && below > 0);
    if (face % 2 == 0 && may_be_ground && below < above / 4) near.push_back(face);
    if (!side.kind().is_wall()) continue;
    walls.push_back(face);
    if (side.moves() && face % 2 == 0) rolling.push_back(face);
    const Expression& gravity = flow.acceleration[axis];
    if (gravity.is_constant() && gravity() * inward_normal(face)[axis] < 0) beneath.push_back(face);
  }
  for (const std::vector<int>& candidates : {walls, beneath, rolling, near})
    if (candidates.size() == 1) return candidates.front();
  return std::nullopt;
}

}  // namespace

Vec3 usual_drag_direction(const Case& flow) {
  if (const std::optional<Vec3> passing = has_moving_bodies(flow) ? passing_direction(flow) : std::nullopt)
    return *passing;
  if (flow.bulk_velocity) return *flow.bulk_velocity / norm(*flow.bulk_velocity) + Vec3{};
  if (const std::optional<Vec3> stream = free_stream(flow)) return *stream;
  const Vec3 driven = driven_direction(flow);
  int axis = 0;
  for (int other = 1; other < 3; ++other)
    if (std::abs(driven[other]) > std::abs(driven[axis])) axis = other;
  return inward_normal(2 * axis + (driven[axis] < 0 ? 1 : 0));
}

Vec3 usual_lift_direction(const Case& flow) {
  const Vec3 drag = flow.reference.drag_direction;
  Vec3 lift = cross(Vec3{0, 0, 1}, drag);
  if (const std::optional<int> ground = ground_face(flow)) {
    const Vec3 up = inward_normal(*ground);
    lift = up - dot(up, drag) * drag;
  }
  return norm(lift) > 1e-6 ? lift / norm(lift) + Vec3{} : Vec3{0, 1, 0};
}

}  // namespace ostro
