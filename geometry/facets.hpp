// Boxes, polygons and meshes as closed sets of triangles in grid coordinates.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "core/domain.hpp"
#include "geometry/body.hpp"
#include "geometry/box_tree.hpp"
#include "geometry/grid_shape.hpp"

namespace ostro {

struct Facet {
  std::array<std::int32_t, 3> corners{};
  int shell = 0;
  bool wall = true;  ///< See SurfaceHit::wall.
};

struct Facets {
  std::vector<Vec3> vertices;  ///< Their coordinates are multiples of 1 / fixed_point_scale.
  std::vector<Facet> facets;
  /// The sign is 1 for a shell that adds solid, -1 for a cavity and 0 for a thin wall.
  std::vector<int> shell_signs{1};
  std::int64_t open_edges = 0;
  BoxTree tree;  ///< It holds the bounding box of each facet.

  [[nodiscard]] std::array<Vec3, 3> corners_of(const Facet& facet) const {
    return {vertices[facet.corners[0]], vertices[facet.corners[1]], vertices[facet.corners[2]]};
  }

  /// Returns the shells that enclose the point, in ascending order.
  [[nodiscard]] std::vector<int> shells_around(Vec3 point) const;

  /// These two are as in GridShape.
  void cross_points(const CellBox& cells, const PointLines& lines, std::vector<PointHit>& hits) const;
  [[nodiscard]] PointSet visible_points(Int3 cell, Vec3 eye, const CellPoints& points, PointSet asked) const;
};

/// In 2D the shape is cut by the plane z = 0, and the outline becomes upright walls.
Facets make_facets(const Shape& shape, const Domain& domain);

/// Adds the shell to an ascending list that lacks it, and takes it from one that has it. Returns true if it
/// was added.
inline bool toggle_shell(std::vector<int>& shells, int shell) {
  const auto place = std::lower_bound(shells.begin(), shells.end(), shell);
  const bool absent = place == shells.end() || *place != shell;
  if (absent) {
    shells.insert(place, shell);
  } else {
    shells.erase(place);
  }
  return absent;
}

}  // namespace ostro
