// Which boundary each link meets, and where. Links through resting walls of the domain are left out: the
// kernels bounce those by themselves.
#pragma once

#include <span>
#include <tuple>
#include <vector>

#include "geometry/voxelize.hpp"
#include "setup/case.hpp"

namespace ostro {

struct Crossing {
  enum class Kind : std::uint8_t { body, face, opening };

  Int3 cell;
  float fraction = 0.5F;    ///< Of the link, from the cell to where its rule puts the boundary.
  std::uint16_t owner = 0;  ///< The number of the body, face or opening.
  Kind kind = Kind::body;
  std::uint8_t direction = 0;      ///< Of the incoming population.
  std::uint8_t mirrored_axes = 7;  ///< As in Link. 0 for a face's link where a body cuts a mirror's path.
  Triple<std::int8_t> image;       ///< As in CutLink.
};

inline bool comes_before(Int3 a, Int3 b) { return std::tie(a.z, a.y, a.x) < std::tie(b.z, b.y, b.x); }

struct Crossings {
  std::vector<Crossing> links;  ///< Sorted by z, y and x.
  std::int64_t fallbacks = 0;  ///< Cut links moved to half-way for want of a second fluid cell; on all ranks.
  /// For each opening, how far its surface lies before its centre and how rough that is, in cells.
  std::vector<std::pair<double, double>> caps;

  /// The links of the cells x_begin <= x < x_end of a row.
  [[nodiscard]] std::span<const Crossing> in_row(Int3 first, int x_end) const;
};

/// Where faces meet, a link belongs to the first of: velocity, resting wall, moving wall, pressure or
/// outflow, slip; and among equals to the first of x, y, z. Throws Error (bad input) for an opening that
/// misses its surface. Collective: each rank gets the links within a cell less than geometry_margin of its
/// share. With `stepped_walls` every link is cut half-way.
Crossings find_crossings(const Case& flow, const Voxelization& geometry, std::span<const Int3> velocities,
                         bool stepped_walls = false);

bool is_resting_wall(const Face& face);

/// How many of these sorted links belong to the first one's cell.
inline std::size_t links_of_first_cell(std::span<const Crossing> links) {
  std::size_t count = 1;
  while (count < links.size() && links[count].cell == links[0].cell) ++count;
  return count;
}

inline Vec3 position_of(const Crossing& link, const Domain& domain, std::span<const Int3> velocities) {
  return domain.center_of(link.cell) - link.fraction * domain.spacing * to_real(velocities[link.direction]);
}

inline Vec3 inward_normal(int face) {
  Vec3 normal;
  normal[face / 2] = face % 2 == 0 ? 1 : -1;
  return normal;
}

/// From the nearest periodic image of an opening's centre.
inline Vec3 offset_from(const Opening& opening, const Domain& domain, Vec3 position) {
  Vec3 offset = position - opening.center;
  for (int axis = 0; axis < domain.dimensions; ++axis) {
    if (domain.periodic[axis])
      offset[axis] = std::remainder(offset[axis], domain.cells[axis] * domain.spacing);
  }
  return offset;
}

/// The distance from an opening's axis, over its radius.
inline double relative_radius(const Opening& opening, Vec3 offset) {
  return norm(offset - dot(offset, opening.normal) * opening.normal) / opening.radius;
}

}  // namespace ostro
