#include "setup/levels/spacings.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "geometry/box_tree.hpp"
#include "geometry/placement.hpp"
#include "setup/levels/level_plan.hpp"

namespace ostro {
namespace {

int halvings_at(const Case& flow, const std::vector<LevelPlan>& plans, Vec3 point) {
  const auto found =
      std::ranges::find_if(plans, [&](const LevelPlan& plan) { return is_active_at(flow, plan, point); });
  return found == plans.end() ? 0 : found->halvings;
}

/// Gives a point of a shape's surface for two numbers between 0 and 1.
struct ShapeSampler {
  const Domain& domain;
  double along, round;

  Vec3 operator()(const Sphere& sphere) const {
    const double z = domain.dimensions == 2 ? 0 : 2 * along - 1, angle = 2 * std::numbers::pi * round;
    const double rim = std::sqrt(1 - z * z);
    return sphere.center + sphere.radius * Vec3{rim * std::cos(angle), rim * std::sin(angle), z};
  }
  Vec3 operator()(const Cylinder& rod) const {
    const Vec3 axis = (rod.to - rod.from) / norm(rod.to - rod.from);
    const Vec3 side = cross(axis, std::abs(axis.x) < 0.5 ? Vec3{1, 0, 0} : Vec3{0, 1, 0});
    const double angle = 2 * std::numbers::pi * round;
    return rod.from + along * (rod.to - rod.from) +
           rod.radius / norm(side) * (std::cos(angle) * side + std::sin(angle) * cross(axis, side));
  }
  Vec3 operator()(const Box& box) const {
    const Box whole = bounds_of(Voxels{}, domain);
    const int face = int(2 * domain.dimensions * along), normal = face / 2;
    Vec3 point;
    point[normal] = (face % 2 == 0 ? box.min : box.max)[normal];
    for (int turn = 1; turn < domain.dimensions; ++turn) {
      const int axis = (normal + turn) % domain.dimensions;
      point[axis] =
          std::lerp(std::max(box.min[axis], whole.min[axis]), std::min(box.max[axis], whole.max[axis]),
                    turn == 1 ? round : 2 * domain.dimensions * along - face);
    }
    return point;
  }
  Vec3 operator()(const Polygon& polygon) const {
    const double place = along * double(polygon.points.size());
    const Vec3 from = polygon.points[std::size_t(place)];
    const Vec3 to = polygon.points[(std::size_t(place) + 1) % polygon.points.size()];
    Vec3 point = from + (place - std::floor(place)) * (to - from);
    point.z = domain.origin.z + round * domain.cells.z * domain.spacing;
    return point;
  }
  Vec3 operator()(const Mesh& mesh) const {
    const TriangleMesh& surface = *mesh.surface;
    const double place = along * double(surface.triangles.size());
    const auto [a, b, c] = surface.triangles[std::size_t(place)];
    const Vec3 base = surface.vertices[b] + round * (surface.vertices[c] - surface.vertices[b]);
    return surface.vertices[a] + std::sqrt(place - std::floor(place)) * (base - surface.vertices[a]);
  }
  Vec3 operator()(const Voxels& /*image*/) const { return domain.origin; }
};

}  // namespace

int halvings_for(double coarsest, double spacing) {
  // A spacing may be written with six digits.
  return int(std::clamp(std::ceil(std::log2(coarsest / spacing) - 1e-4), 0.0, 1000.0));
}

Domain halved(const Domain& domain, int halvings) {
  Domain fine = domain;
  fine.spacing = std::ldexp(domain.spacing, -halvings);
  for (int axis = 0; axis < domain.dimensions; ++axis) fine.cells[axis] *= 1 << halvings;
  return fine;
}

int finest_halvings(const Case& flow) {
  int halvings = 0;
  for (const Refinement& entry : flow.refine)
    halvings = std::max(halvings, halvings_for(flow.domain.spacing, entry.spacing));
  return halvings;
}

double finest_spacing(const Case& flow) { return std::ldexp(flow.domain.spacing, -finest_halvings(flow)); }

Case on_finest_grid(const Case& flow) {
  Case uniform = flow;
  uniform.domain = halved(flow.domain, finest_halvings(flow));
  uniform.refine.clear();
  uniform.levels.reset();
  return uniform;
}

std::vector<Vec3> sample_surface(const Shape& shape, const Domain& domain, int count) {
  std::vector<Vec3> points;
  for (int sample = 0; sample < count; ++sample) {
    const ShapeSampler place{domain, (sample + 0.5) / count, std::fmod(sample * std::numbers::phi, 1)};
    Vec3& point = points.emplace_back(std::visit(place, shape));
    if (domain.dimensions == 2) point.z = 0;
  }
  return points;
}

double spacing_at(const Case& flow, Vec3 point) {
  if (flow.refine.empty()) return flow.domain.spacing;
  return std::ldexp(flow.domain.spacing, -halvings_at(flow, *plan_levels(flow), point));
}

SpacingRange spacings_at_body(const Case& flow, std::size_t body) {
  const Domain& domain = flow.domain;
  if (flow.refine.empty()) return {domain.spacing, domain.spacing};
  const LevelPlans plans = plan_levels(flow);
  const Shape& shape = flow.bodies[body].shape;
  const Box whole = bounds_of(Voxels{}, domain), bounds = bounds_of(shape, domain);
  std::vector<int> found;
  for (const Vec3 point : sample_surface(shape, domain)) {
    if (touch(whole, {point, point})) found.push_back(halvings_at(flow, *plans, point));
  }
  if (found.empty()) found.push_back(halvings_at(flow, *plans, 0.5 * (bounds.min + bounds.max)));
  int least = std::ranges::min(found);
  for (const Refinement& entry : flow.refine) {
    if (entry.body == body) least = std::max(least, halvings_for(domain.spacing, entry.spacing));
  }
  return {std::ldexp(domain.spacing, -std::max(least, std::ranges::max(found))),
          std::ldexp(domain.spacing, -least)};
}

SpacingRange spacings_at_face(const Case& flow, int face) {
  if (flow.refine.empty()) return {flow.domain.spacing, flow.domain.spacing};
  const LevelPlans plans = plan_levels(flow);
  SpacingRange range{flow.domain.spacing, 0};
  for (const LevelPlan& plan : *plans) {
    if (is_active_on_face(flow, plan, face))
      range = {plan.domain.spacing, std::max(range.coarsest, plan.domain.spacing)};
  }
  return range;
}

}  // namespace ostro
