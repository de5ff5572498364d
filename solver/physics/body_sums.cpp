#include "solver/physics/body_sums.hpp"

#include <array>

#include "geometry/grid_shape.hpp"

namespace ostro {
namespace {

/// Every lattice's weights are whole multiples of 1/216.
constexpr double weight_counts = 216;
/// Depths are rounded to whole counts, of which a cell has this many.
constexpr double length_counts = 1024;

/// Where each sum starts among a body's counts. A vector takes three places.
constexpr int interpolated_slot = 0, area_slot = 1, direction_slot = 2, moment_slot = 5, lift_slot = 8,
              lift_moment_slot = 11, seam_slot = 14, arm_slot = 15;
constexpr int body_sums = 16;

bool lies_at_seam(const WholeDomain& whole, Int3 cell) {
  if (!whole.has_levels()) return false;
  const LevelPlan& plan = whole.plan();
  bool does = false;
  for_each_cell({cell - Int3{1, 1, 1}, cell + Int3{2, 2, 2}}, [&](Int3 near) {
    const std::optional<Int3> other = plan.domain.wrap(near);
    does = does || (other && !plan.is_active(*other));
  });
  return does;
}

}  // namespace

std::vector<BodySums> sum_body_links(const Case& flow, const WholeDomain& whole, const Units& units,
                                     const LatticeTable& lattice, const Crossings& crossings,
                                     const Share& share) {
  const Domain& domain = flow.domain;
  const double gravity = norm(units.gravity);
  const Vec3 down = gravity > 0 ? units.gravity / gravity : Vec3{};
  const Vec3 datum = to_grid(domain, units.datum);

  // Whole numbers add up alike in any order.
  std::vector<std::uint64_t> counts(body_sums * flow.bodies.size());
  for (const Crossing& link : crossings.links) {
    if (link.kind != Crossing::Kind::body || !share.owned.contains(link.cell)) continue;
    std::uint64_t* own = &counts[std::size_t{body_sums} * link.owner];
    const double weight = std::round(weight_counts * lattice.weights[link.direction]);
    const bool is_active = whole.plan().is_active(link.cell);
    own[interpolated_slot] += is_active && link.fraction != 0.5F ? 1 : 0;
    own[area_slot] += is_active ? std::uint64_t(weight) : 0;
    const Body& body = flow.bodies[link.owner];
    if (gravity == 0 && !body.slides()) continue;

    const auto add = [&](int first, Vec3 vector) {
      for (int axis = 0; axis < 3; ++axis) own[first + axis] += std::uint64_t(std::llround(vector[axis]));
    };
    const Vec3 c = to_real(lattice.velocities[link.direction]);
    Vec3 cell = to_real(link.cell);
    const double depth = length_counts * dot(down, cell - double{link.fraction} * c - datum);
    for (int axis = 0; axis < 3; ++axis) cell[axis] -= double(link.image[axis]) * domain.cells[axis];
    if (is_active && body.slides()) {
      own[seam_slot] += lies_at_seam(whole, link.cell) ? std::uint64_t(weight) : 0;
      own[arm_slot] += std::uint64_t(std::llround(weight * norm(cell - to_grid(domain, body.center))));
    }
    if (is_active) {
      add(direction_slot, weight * c);
      add(moment_slot, weight * cross(cell, c));
    }
    if (!whole.bears_buoyancy(link.owner, link.cell)) continue;
    add(lift_slot, -weight * std::round(depth) * c);
    add(lift_moment_slot, -weight * std::round(depth) * cross(cell, c));
  }
  share.ranks->sum(counts);

  std::vector<BodySums> sums;
  for (std::size_t body = 0; body < flow.bodies.size(); ++body) {
    const auto value = [&](int sum) { return double(std::int64_t(counts[body_sums * body + sum])); };
    const auto vector = [&](int first) {
      return 6 / weight_counts * Vec3{value(first), value(first + 1), value(first + 2)};
    };
    const Vec3 pivot = to_grid(domain, flow.bodies[body].center);
    const auto about_pivot = [&](int first, int of) { return vector(first) - cross(pivot, vector(of)); };
    const double force = units.density * gravity * units.spacing * units.area() / length_counts;
    sums.push_back(
        {{force * vector(lift_slot), force * units.spacing * about_pivot(lift_moment_slot, lift_slot)},
         value(interpolated_slot),
         6 / weight_counts * value(area_slot),
         vector(direction_slot),
         about_pivot(moment_slot, direction_slot),
         6 / weight_counts * value(seam_slot),
         value(arm_slot) / std::max(value(area_slot), 1.0)});
  }
  return sums;
}

}  // namespace ostro
