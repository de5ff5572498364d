// A cell split by planes into convex parts that no surface crosses: a binary space partition (Fuchs, Kedem
// and Naylor 1980). Coordinates are from the cell's centre.
#pragma once

#include <span>
#include <vector>

#include "geometry/cut_volumes.hpp"
#include "geometry/local_shape.hpp"

namespace ostro {

struct PlaneTree {
  /// A link is the index of a fork, or -1 - n for the leaf with the number n.
  static int link_to_leaf(int leaf) { return -1 - leaf; }

  struct Fork {
    HalfSpace plane;
    int back = 0, front = 0;
    int halved_axis = -1;  ///< It is set if the plane only halves a box, and need not be a surface.
  };
  std::vector<Fork> forks;
  int root = -1;

  /// Calls visit(leaf, part) for each part into which the planes under the link cut the polygon.
  template <class Visit>
  void for_each_part(int link, const ConvexPolygon& polygon, const Visit& visit) const {
    while (link >= 0) {
      const Fork& fork = forks[link];
      const HeightRange heights = polygon.heights(fork.plane);
      if (heights.low < 0 && heights.high > 0) {
        for_each_part(fork.back, polygon.within(fork.plane), visit);
        for_each_part(fork.front, polygon.within(fork.plane.flipped()), visit);
        return;
      }
      link = heights.high > 0 ? fork.front : fork.back;
    }
    visit(-1 - link, polygon);
  }

  [[nodiscard]] int leaf_at(Vec3 point) const {
    int link = root;
    while (link >= 0) link = forks[link].plane.height(point) > 0 ? forks[link].front : forks[link].back;
    return -1 - link;
  }
};

struct ConvexPart {
  Filling filling = filled_with_fluid;
  double volume = 0;
  Vec3 moment;
  AreaMoment surface;
  double side_area = 0;  ///< How much of its surface lies in the sides of the cell.
};

/// Where two parts touch.
struct PartContact {
  int back = 0, front = 0;
  Vec3 normal;  ///< It points to the front.
  AreaMoment size;
  Filling thin_wall = filled_with_fluid;
  /// Whether it lies between two boxes and on no surface. Unlike fillings meet there only because each box
  /// has its own fitted plane.
  bool is_seam = false;
};

/// Rounded vertices leave openings of less than this area in a wall of no thickness.
inline constexpr double largest_crack = 10 * on_surface;

/// The part of a polygon that a wall of no thickness covers.
struct ThinCover {
  AreaMoment size;
  Filling body = filled_with_fluid;
};
ThinCover thin_cover_of(const ConvexPolygon& polygon, Vec3 normal, std::span<const ThinTriangle> triangles);

/// Returns a side of the cell: the low one for -1, and the high one for 1.
inline ConvexPolygon side_of_cell(int axis, int direction) {
  return {below_coordinate(axis, 0.5 * direction), unit_cell};
}

struct CellPartition {
  PlaneTree tree;
  std::vector<ConvexPart> parts;  ///< One for each leaf.
  std::vector<PartContact> contacts;
  AlignedWalls aligned;
  std::vector<ThinTriangle> thin;
};

/// `surfaces` are all those near one cell, and `runs` are those of all bodies in its row.
CellPartition partition_cell(const Scene& scene, std::span<const NearSurface> surfaces,
                             std::span<const BodyRun> runs);

}  // namespace ostro
