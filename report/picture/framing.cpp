#include "report/picture/framing.hpp"

#include <cmath>

#include "geometry/box_tree.hpp"
#include "geometry/moving/moved_shape.hpp"
#include "geometry/placement.hpp"
#include "io/support/level_grids.hpp"
#include "setup/estimate/hydrostatics.hpp"
#include "setup/motion/path.hpp"
#include "setup/motion/sweep.hpp"

namespace ostro::picture {
namespace {

int main_axis_of(Vec3 direction) {
  return std::max({0, 1, 2}, [&](int a, int b) { return std::abs(direction[a]) < std::abs(direction[b]); });
}

/// Returns the box around the obstacles, within the domain.
Box obstacle_bounds(const Case& flow) {
  const Box domain = bounds_of(Voxels{}, flow.domain);
  Box all{domain.max, domain.min};
  for (const Body& body : flow.bodies) {
    if (!body.is_obstacle()) continue;
    const Box bounds = bounds_of(body.shape, flow.domain);
    for (int axis = 0; axis < flow.domain.dimensions; ++axis) {
      all.min[axis] = std::min(all.min[axis], std::max(bounds.min[axis], domain.min[axis]));
      all.max[axis] = std::max(all.max[axis], std::min(bounds.max[axis], domain.max[axis]));
    }
  }
  return all;
}

/// Returns `box`, widened to hold all that the moving obstacles sweep. It may be infinite.
Box widened_by_sweeps(Box box, const Case& flow) {
  if (!has_moving_bodies(flow)) return box;
  for (const MotionFigures& figures : estimate_motion(flow, norm(uniform_stream(flow))).bodies) {
    const Body& body = flow.bodies[figures.body];
    if (body.is_obstacle()) box = joined(box, swept_bounds(body, flow.domain, figures));
  }
  return box;
}

/// Without a stream there is no wake to frame, and a body may go anywhere.
bool moves_in_still_fluid(const Case& flow) {
  const auto is_inlet = [](const Face& face) { return face.kind().is_inlet(); };
  return has_moving_bodies(flow) && !flow.is_tunnel && std::ranges::none_of(flow.faces, is_inlet);
}

std::optional<int> gravity_axis(const Case& flow, const Body& body) {
  Vec3 gravity = balance_gravity(flow).gravity;
  if (body.motion && body.motion->free) gravity += body.motion->free->gravity;
  return gravity == Vec3{} ? std::nullopt : std::optional(main_axis_of(gravity));
}

}  // namespace

std::optional<int> rotor_axis(const Body& body) {
  if (!body.motion || body.motion->spin == Vec3{}) return std::nullopt;
  return main_axis_of(body.motion->spin);
}

Vec3 telling_point_of(const Body& body, const Domain& domain) {
  const BodyState start = state_on_path(body, 0);
  const Shape shape = moved_shape(body, domain, start);
  const Mesh* mesh = std::get_if<Mesh>(&shape);
  if (!body.motion || !rotor_axis(body) || mesh == nullptr) {
    const Box bounds = bounds_of(shape, domain);
    return 0.5 * (bounds.min + bounds.max);
  }
  const Vec3 axis = body.motion->spin / norm(body.motion->spin);
  const auto radius_of = [&](Vec3 point) { return norm(cross(axis, point - start.position)); };
  const std::vector<Vec3>& vertices = mesh->surface->vertices;
  const double tip = radius_of(std::ranges::max(vertices, {}, radius_of));
  std::vector<double> heights;
  for (const Vec3 vertex : vertices)
    if (radius_of(vertex) >= 0.98 * tip) heights.push_back(dot(axis, vertex - start.position));
  // Of several impellers on one shaft, the first counts.
  const double lowest = std::ranges::min(heights);
  std::erase_if(heights, [limit = lowest + tip](double height) { return height > limit; });
  return start.position + (lowest + std::ranges::max(heights)) / 2 * axis;
}

int normal_to_motion(const Case& flow, const Body& body) {
  const Motion motion = body.motion.value_or(Motion());
  const std::optional<int> rotor = rotor_axis(body);
  const auto interest = [&](int axis) {
    const bool travels = motion.velocity[axis] != 0 || !motion.displacement.at(axis).is_constant() ||
                         (motion.free && motion.free->initial_velocity[axis] != 0);
    const bool streams = flow.faces.at(2 * std::size_t(axis)).kind().is_inlet() ||
                         flow.faces.at(2 * std::size_t(axis) + 1).kind().is_inlet();
    const bool is_free = motion.free && motion.free->translates[axis];
    const bool swings_about = !motion.angle.at(axis).is_constant();
    const bool spins_about = rotor == axis;
    return 4 * int(travels) + 4 * int(streams) + 2 * int(gravity_axis(flow, body) == axis) + int(is_free) -
           int(swings_about) + (flow.domain.periodic[axis] ? -2 : 2) * int(spins_about);
  };
  return std::min({2, 1, 0}, [&](int a, int b) { return interest(a) < interest(b); });
}

std::optional<int> up_axis(const Case& flow) {
  if (moves_in_still_fluid(flow)) {
    if (flow.domain.dimensions == 2) return std::nullopt;
    const Body& body = *std::ranges::find_if(flow.bodies, &Body::moves);
    const std::optional<int> gravity = gravity_axis(flow, body);
    return gravity ? gravity : rotor_axis(body);
  }
  if (!(flow.is_tunnel || is_refined(flow)) || std::ranges::none_of(flow.bodies, &Body::is_obstacle))
    return std::nullopt;
  if (flow.domain.dimensions == 2) return 1;
  const int along = main_axis_of(flow.reference.drag_direction);
  const auto is_wall = [&](int face) { return flow.faces.at(face).kind().is_wall(); };
  for (const int axis : {2, 1, 0})
    if (axis != along && is_wall(2 * axis) && !is_wall(2 * axis + 1)) return axis;
  Vec3 lift = flow.reference.lift_direction;
  lift[along] = 0;
  return lift == Vec3{} ? (along + 1) % 3 : main_axis_of(lift);
}

std::optional<SideView> side_view(const Case& flow) {
  const std::optional<int> up = up_axis(flow);
  if (!up || moves_in_still_fluid(flow)) return std::nullopt;
  const bool is_2d = flow.domain.dimensions == 2;
  const int along = main_axis_of(flow.reference.drag_direction), across = is_2d ? 1 - along : *up;
  const Box bodies = obstacle_bounds(flow), domain = bounds_of(Voxels{}, flow.domain);
  SideView view{3 - along - across, bodies};

  // A wake is as long as a slender body, and several times as long as a bluff one is thick.
  const double length = bodies.max[along] - bodies.min[along],
               height = bodies.max[across] - bodies.min[across];
  const double margin = std::max(length / 2, (is_2d ? 2.5 : 1.5) * height);
  const double wake = std::max(1.5 * length, (is_2d ? 12 : 5) * height);
  const bool runs_forward = flow.reference.drag_direction[along] > 0;
  const Box swept = widened_by_sweeps(bodies, flow);
  Box& cutout = view.cutout;
  for (const int axis : {along, across}) {
    cutout.min[axis] =
        std::max(domain.min[axis], swept.min[axis] - (axis == along && !runs_forward ? wake : margin));
    cutout.max[axis] =
        std::min(domain.max[axis], swept.max[axis] + (axis == along && runs_forward ? wake : margin));
  }
  if (is_2d) return view;

  // The plane halves the body that shows the most of itself from the side.
  double largest = -1;
  const int normal = view.normal;
  for (const Body& body : flow.bodies) {
    const Box bounds = bounds_of(body.shape, flow.domain);
    const double area = (bounds.max[along] - bounds.min[along]) * (bounds.max[across] - bounds.min[across]);
    if (!body.is_obstacle() || area <= largest) continue;
    largest = area;
    const bool spans_domain =
        bounds.min[normal] <= domain.min[normal] && bounds.max[normal] >= domain.max[normal];
    const Box& middle = spans_domain ? domain : bounds;
    cutout.min[normal] = cutout.max[normal] =
        std::clamp((middle.min[normal] + middle.max[normal]) / 2, domain.min[normal], domain.max[normal]);
  }
  return view;
}

}  // namespace ostro::picture
