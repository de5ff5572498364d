#include "geometry/moving/own_frame.hpp"

#include "geometry/body_checks.hpp"
#include "geometry/placement.hpp"

namespace ostro {
namespace {

/// A body whose motion is empty waits for a program to steer it, and so may go anywhere.
bool keeps_its_coordinate(const Body& body, int axis) {
  if (!body.motion) return true;
  const Motion& motion = *body.motion;
  Bool3 shifts, turns;
  for (int along = 0; along < 3; ++along) {
    shifts[along] = motion.free ? motion.free->translates[along]
                                : motion.velocity[along] != 0 || !motion.displacement[along].is_zero();
    turns[along] =
        motion.free ? motion.free->rotates[along] : motion.spin[along] != 0 || !motion.angle[along].is_zero();
  }
  if (shifts == Bool3{} && turns == Bool3{}) return false;
  return !shifts[axis] && !turns[(axis + 1) % 3] && !turns[(axis + 2) % 3];
}

bool can_be_endless(const Shape& shape, int axis) {
  if (const auto* cylinder = std::get_if<Cylinder>(&shape)) {
    const Vec3 along = cylinder->to - cylinder->from;
    return std::abs(along[axis]) > (1 - 1e-14) * norm(along);
  }
  return !std::holds_alternative<Sphere>(shape);
}

OwnFrame frame_with_limits(const Body& body, const Domain& domain, double spacing, bool at_any_face) {
  OwnFrame frame{body.center, spacing, domain.dimensions};
  frame.slack = 2e-3 * domain.spacing / spacing;
  const auto own_box = [&](const Shape& shape) {
    const Box metres = bounds_of(shape, domain);
    return Box{frame.from_metres(metres.min), frame.from_metres(metres.max)};
  };
  const Box faces = own_box(Voxels{});
  frame.bounds = own_box(body.shape);
  for (int axis = 0; axis < domain.dimensions; ++axis) {
    if (std::holds_alternative<Box>(body.shape)) {  // A half-space may be written as a vast box.
      const Box vast = grown(faces, largest_moving_body * longest_side(faces)),
                kept = grown(faces, longest_side(faces));
      if (frame.bounds.min[axis] < vast.min[axis]) frame.bounds.min[axis] = kept.min[axis];
      if (frame.bounds.max[axis] > vast.max[axis]) frame.bounds.max[axis] = kept.max[axis];
    }
    if (!can_be_endless(body.shape, axis)) continue;
    bool low = frame.bounds.min[axis] <= faces.min[axis] + frame.slack / 2;
    bool high = frame.bounds.max[axis] >= faces.max[axis] - frame.slack / 2;
    const bool is_prism = axis == 2 && std::holds_alternative<Polygon>(body.shape);
    if (domain.periodic[axis]) {
      low = high = low && high;
      if (low) frame.period[axis] = faces.max[axis] - faces.min[axis];
    } else if (!is_prism && !(at_any_face && keeps_its_coordinate(body, axis))) {
      continue;
    }
    if (low) frame.bounds.min[axis] = frame.limits.min[axis] = faces.min[axis];
    if (high) frame.bounds.max[axis] = frame.limits.max[axis] = faces.max[axis];
  }
  return frame;
}

}  // namespace

Vec3 OwnFrame::within_limits(Vec3 own) const {
  for (int axis = 0; axis < dimensions; ++axis) {
    if (period[axis] > 0)
      own[axis] -= period[axis] * std::floor((own[axis] - limits.min[axis]) / period[axis]);
    own[axis] = std::clamp(own[axis], limits.min[axis] + slack, limits.max[axis] - slack);
  }
  return own;
}

OwnFrame own_frame(const Body& body, const Domain& domain, double spacing) {
  return frame_with_limits(body, domain, spacing, true);
}

OwnFrame frame_of_one_period(const Body& body, const Domain& domain) {
  return frame_with_limits(body, domain, domain.spacing, false);
}

}  // namespace ostro
