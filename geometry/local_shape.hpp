// A body's shape within a small box, as flat patches. Coordinates are from the centre of the box's cell.
#pragma once

#include <span>
#include <vector>

#include "geometry/convex_polygon.hpp"
#include "geometry/surface_cells.hpp"

namespace ostro {

inline constexpr Box unit_cell{{-0.5, -0.5, -0.5}, {0.5, 0.5, 0.5}};

/// A thin wall is not moved onto planes near it, since that would open it.
inline constexpr double thin_wall_tolerance = 1e-11;

struct FlatPatch {
  HalfSpace plane;
  ConvexPolygon polygon;
  double tolerance = on_surface;  ///< It lies in any plane that is this near to all of it.
};

/// A triangle that may have fluid on both sides.
struct ThinTriangle {
  std::array<Vec3, 3> corners;
  HalfSpace plane;
  int body = 0;
};

/// Records which of the planes at multiples of 1/32 of a cell along an axis hold a surface.
class AlignedWalls {
 public:
  void note(const HalfSpace& plane);
  [[nodiscard]] bool has(int axis, double coordinate) const {
    return (bits_[axis] & bit_of(coordinate)) != 0;
  }

 private:
  static constexpr double steps = 32;
  static std::uint64_t bit_of(double coordinate) {
    return std::uint64_t{1} << unsigned(std::lround(steps * (coordinate + 0.5)));
  }

  std::array<std::uint64_t, 3> bits_{};
};

/// Tells which points of the box a shape encloses.
struct ShapeInterior {
  int body = 0;
  /// If it is set, the shape itself is asked about the point plus `origin`. Otherwise the interior is where
  /// all the half-spaces meet.
  const GridShape* exact = nullptr;
  Vec3 origin;
  std::vector<HalfSpace> halves;

  [[nodiscard]] bool contains(Vec3 point) const;
};

/// What the shapes near a cell come to in one box of it. No patch lies in a side of the box.
struct BoxContents {
  std::vector<FlatPatch> patches;
  std::vector<ShapeInterior> interiors;  ///< A shape that encloses nothing of the box may have none.
  int split_axis = -1;  ///< If it is set, the box is too large for flat patches, and must be halved.
};

/// One instance of a body, as one cell sees it.
class LocalShape {
 public:
  /// The surfaces are those of the instance near the cell. With none, the cell is all inside or all outside.
  LocalShape(const Scene& scene, const Instance& instance, Int3 cell, std::span<const NearSurface> surfaces,
             AlignedWalls& aligned, std::vector<ThinTriangle>& thin);

  void add_to(BoxContents& contents, const Box& box) const;

 private:
  void read_facets(std::span<const NearSurface> surfaces, AlignedWalls& aligned,
                   std::vector<ThinTriangle>& thin);
  [[nodiscard]] bool has_fluid_on_both_sides(const FlatPatch& patch) const;
  [[nodiscard]] bool encloses(Vec3 point) const { return shape_->enclose(flat_.origin + point).inside; }

  void add_sphere(BoxContents& contents, const Box& box, const RoundForm& sphere) const;
  void add_facets(BoxContents& contents, const Box& box) const;
  /// Returns one plane that stands for all the patches, if they form a nearly flat wall across the box.
  [[nodiscard]] std::optional<HalfSpace> fitted_plane(std::span<const FlatPatch> patches,
                                                      const Box& box) const;

  const Scene* scene_;
  const GridShape* shape_;
  ShapeInterior flat_;  ///< It holds the faces of a box, or those of a cylinder that are near.
  bool is_convex_ = false, has_thin_walls_ = false;
  std::vector<FlatPatch> facets_;  ///< They are clipped to the cell.
};

}  // namespace ostro
