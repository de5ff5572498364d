// Which boundary each link meets, and where. Links through resting walls of the domain are left out: the
// kernels bounce those by themselves.
#pragma once

#include <span>
#include <vector>

#include "geometry/voxelize.hpp"
#include "setup/case.hpp"

namespace ostro {

/// How far from its plane, in cells, an opening looks for the surface.
inline constexpr double opening_reach = 1.5;

struct Crossing {
  enum class Kind : std::uint8_t { body, face, opening };

  Int3 cell;
  float fraction = 0.5F;    ///< The share of the link between the cell and where its rule puts the boundary.
  std::uint16_t owner = 0;  ///< The number of the body, face or opening.
  Kind kind = Kind::body;
  std::uint8_t direction = 0;  ///< The incoming population's direction.
  /// See Link::mirrored_axes. It is 0 for a face's link whose reflected path is cut by a body.
  std::uint8_t mirrored_axes = 7;
  Triple<std::int8_t> image;  ///< See CutLink::image.
  /// How much of a cell's fluid takes the flux of a port's link. Only cut cells make it differ from 1.
  float weight = 1;

  /// Whether the centre's link meets no port, and this one only serves other points of a cut cell. Its
  /// fraction is then 0.
  [[nodiscard]] bool is_off_center() const { return kind != Kind::body && fraction == 0; }
};

struct Crossings {
  std::vector<Crossing> links;  ///< Sorted by z, y and x.
  std::int64_t fallbacks = 0;  ///< Cut links moved to half-way for want of a second fluid cell; on all ranks.
  /// For each opening, how far its surface lies before its centre and how rough that is, in cells.
  std::vector<std::pair<double, double>> caps;

  /// The links of the cells x_begin <= x < x_end of a row.
  [[nodiscard]] std::span<const Crossing> in_row(Int3 first, int x_end) const;
};

/// A wall face with a model reflects as a slip face does, and its friction is added afterwards.
inline bool reflects(const Case& flow, const Face& face) {
  return face.kind().is_slip() || has_wall_model(flow, face);
}
inline bool sticks_at_rest(const Case& flow, const Face& face) {
  return face.is_resting_wall() && !has_wall_model(flow, face);
}

/// Where faces meet, a link belongs to the first of: inlet, resting wall, moving wall, port that
/// holds a pressure, slip; and among equals to the first of x, y, z. Throws Error (bad input) for an opening
/// that misses its surface. Collective: each rank gets the links within a cell less than Share::margin of
/// its share. With `stepped_walls` every link is cut half-way.
Crossings find_crossings(const Case& flow, const Voxelization& geometry, std::span<const Int3> velocities,
                         bool stepped_walls = false);

/// How many of these sorted links belong to the first one's cell.
inline std::size_t links_of_first_cell(std::span<const Crossing> links) {
  std::size_t count = 1;
  while (count < links.size() && links[count].cell == links[0].cell) ++count;
  return count;
}

inline Vec3 position_of(const Crossing& link, const Domain& domain, std::span<const Int3> velocities) {
  return domain.center_of(link.cell) - link.fraction * domain.spacing * to_real(velocities[link.direction]);
}

/// The offset of a position from the nearest periodic image of an opening's centre.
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
