// A link along an axis that is cut at the fraction q finds the wall 1/2 - q beyond the cell's face. Each axis
// alone would give the whole correction, so they share it by the squares of the normal's components. Where
// walls that are square to the axes meet, their layers miss a strip, or hold one twice; that is added last.
#include "geometry/wall_volume.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <tuple>

namespace ostro {
namespace {

/// Sums are kept in whole multiples of this share of a cell, so that they do not depend on their order.
constexpr double volume_quantum = 0x1p-28;

/// A wall square to an axis, measured from one of the two cells beside it.
struct SquareWall {
  std::int64_t cell = 0;
  int body = 0;
  bool solid = false;
  int axis = 0;
  double growth = 0;  ///< The wall makes the cell's solid or fluid this much longer along the axis.
};

int axis_of_velocity(Int3 velocity) {
  if (std::abs(velocity.x) + std::abs(velocity.y) + std::abs(velocity.z) != 1) return -1;
  return velocity.x != 0 ? 0 : velocity.y != 0 ? 1 : 2;
}

/// Returns the square of the normal's component along the link. On a plane, 1 / q is in proportion to the
/// product of the normal and the velocity, so a diagonal beside the link gives a slope. Of two such diagonals
/// the flatter counts, since the other may have met another wall.
double share_of_link(const CutLink& link, std::span<const CutLink> of_cell,
                     std::span<const Int3> velocities) {
  std::array<double, 3> slopes{-1, -1, -1};
  for (const CutLink& other : of_cell) {
    const int across = axis_of_velocity(velocities[other.direction] - velocities[link.direction]);
    if (across < 0 || other.body != link.body || other.fraction == 0) continue;
    const double slope = std::abs(double(link.fraction) / other.fraction - 1);
    if (slopes[across] < 0 || slope < slopes[across]) slopes[across] = slope;
  }
  double sum = 1;
  for (const double slope : slopes) sum += slope > 0 ? slope * slope : 0;
  return 1 / sum;
}

/// A cell whose walls are square to the axes is a box, and its volume the product of its sides.
void add_edges_and_corners(std::vector<SquareWall>& walls, std::span<std::int64_t> quanta) {
  const auto place = [](const SquareWall& wall) { return std::tie(wall.cell, wall.body); };
  std::ranges::sort(walls, {}, place);
  for (auto wall = walls.begin(); wall != walls.end();) {
    const SquareWall& first = *wall;
    Vec3 growth;
    for (; wall != walls.end() && place(*wall) == place(first); ++wall) growth[wall->axis] += wall->growth;
    const double strips = growth.x * growth.y + growth.y * growth.z + growth.z * growth.x;
    const double gain = strips + growth.x * growth.y * growth.z;
    quanta[first.body] += std::llround((first.solid ? gain : -gain) / volume_quantum);
  }
}

}  // namespace

std::vector<WallSliver> wall_slivers(const Voxelization& geometry) {
  std::vector<WallSliver> slivers;
  const std::span<const CutLink> links = geometry.links;
  for (std::size_t begin = 0, end = 0; begin < links.size(); begin = end) {
    while (end < links.size() && links[end].cell == links[begin].cell) ++end;
    if (!geometry.share.owned.contains(links[begin].cell)) continue;
    const auto of_cell = links.subspan(begin, end - begin);
    for (const CutLink& link : of_cell) {
      const Int3 velocity = geometry.velocities[link.direction];
      const int axis = axis_of_velocity(velocity);
      if (axis < 0) continue;
      const double share = share_of_link(link, of_cell, geometry.velocities);
      slivers.push_back(
          {link, 2 * axis + (velocity[axis] > 0 ? 1 : 0), std::sqrt(share), share * (link.fraction - 0.5)});
    }
  }
  return slivers;
}

std::vector<double> volumes_beyond_cells(const Domain& domain, std::span<const Body> bodies,
                                         const Voxelization& geometry) {
  std::vector<double> volumes(bodies.size());
  if (std::ranges::all_of(bodies, &Body::is_image)) return volumes;

  std::vector<std::int64_t> quanta(bodies.size());
  std::vector<SquareWall> walls;
  const CellBox& owned = geometry.share.owned;
  const std::span<const CutLink> links = geometry.links;
  for (std::size_t begin = 0, end = 0; begin < links.size(); begin = end) {
    while (end < links.size() && links[end].cell == links[begin].cell) ++end;
    const auto of_cell = links.subspan(begin, end - begin);
    for (const CutLink& link : of_cell) {
      const Int3 velocity = geometry.velocities[link.direction];
      const int axis = axis_of_velocity(velocity);
      const double layer = 0.5 - link.fraction;
      if (axis < 0 || layer == 0 || bodies[link.body].is_image()) continue;
      const double share = share_of_link(link, of_cell, geometry.velocities);
      if (owned.contains(link.cell)) quanta[link.body] += std::llround(share * layer / volume_quantum);
      if (share < 1 - 1e-8) continue;
      if (owned.contains(link.cell))
        walls.push_back({domain.number_of(link.cell), link.body, false, axis, -layer});
      if (const auto beyond = domain.wrap(link.cell + velocity);
          beyond && owned.contains(*beyond) && geometry.solid[*beyond]) {
        walls.push_back({domain.number_of(*beyond), link.body, true, axis, layer});
      }
    }
  }
  add_edges_and_corners(walls, quanta);
  std::vector<std::uint64_t> sums(quanta.begin(), quanta.end());
  geometry.share.ranks->sum(sums);
  std::ranges::transform(sums, volumes.begin(),
                         [](std::uint64_t count) { return double(std::int64_t(count)) * volume_quantum; });
  return volumes;
}

}  // namespace ostro
