// A shape in grid coordinates, where cell centres are the whole numbers, and what the voxelizer asks of it.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/domain.hpp"
#include "geometry/body.hpp"
#include "geometry/box_tree.hpp"
#include "geometry/cell_points.hpp"

namespace ostro {

/// A point this near to a surface, in cells, lies on it. A cell whose centre lies on a surface is solid.
inline constexpr double on_surface = 1e-4;

/// A link may pass exactly through an edge or a vertex. It is therefore tried four times, moved aside by an
/// infinitesimal (+-e, +-e^2) (Edelsbrunner and Muecke 1990), and each crossing has a bit for each try in
/// which it occurs. A link is blocked when all four tries are: one that only grazes a corner stays open, and
/// one that runs through the seam of two triangles, or of two bodies, does not.
inline constexpr std::uint8_t all_tries = 0b1111;

/// A run is the cells of one row with begin <= x < end.
struct Run {
  int y = 0, z = 0, begin = 0, end = 0;
};

/// A surface met on the link that starts at `from`.
struct SurfaceHit {
  Int3 from;
  int direction = 0;
  double fraction = 0;  ///< It runs from 0 to 1, give or take on_surface.
  std::uint8_t tries = all_tries;
  bool wall = true;  ///< A lid over a hole, or an end in a periodic face, bounds the solid but is no wall.
};

using CrossingSink = std::function<void(const SurfaceHit&)>;

class PointLines;
struct Facets;

/// The cells of a run have this point inside a shape.
struct PointRun {
  Run run;
  int point = 0;
};

/// A surface met on the link that starts at a point of the cell `from`.
struct PointHit {
  Int3 from;
  float fraction = 0;
  Float3 normal;  ///< It has unit length, and may point to either side.
  std::uint8_t point = 0;
  bool wall = true;        ///< See SurfaceHit::wall.
  std::uint16_t body = 0;  ///< A shape leaves this and the image to its caller.
  Triple<std::int8_t> image;
};

struct Enclosure {
  bool inside = false;
  std::uint64_t shells = 0;  ///< A digest of the set of shells around the point.
};

/// Triangles in grid coordinates. In 2D they are upright walls from z = -1/2 to 1/2.
struct Tessellation {
  TriangleMesh mesh;
  bool wound_outward = true;
  bool complete = true;  ///< It is false if the whole was too large to keep.
};

/// The points within a radius of a centre, or of a piece of an axis.
struct RoundForm {
  Vec3 center;
  Vec3 axis;  ///< It has unit length, or is zero for a sphere.
  double radius = 0, half_length = unbounded;
};

class GridShape {
 public:
  GridShape() = default;
  GridShape(const GridShape&) = delete;
  GridShape& operator=(const GridShape&) = delete;
  virtual ~GridShape() = default;

  /// Appends the cells whose centres lie inside, in the order of z, y and x.
  virtual void fill(const CellBox& cells, std::vector<Run>& runs) const = 0;
  /// Reports the crossings of at least all links that have an end in `cells`. A link's crossings do not
  /// depend on `cells`.
  virtual void cross(const CellBox& cells, std::span<const Int3> directions,
                     const CrossingSink& sink) const = 0;
  [[nodiscard]] virtual Enclosure enclose(Vec3 point) const = 0;
  /// Curved surfaces get edges of about the given length; flat faces may be of any size.
  [[nodiscard]] virtual Tessellation tessellate(double edge) const = 0;

  // These three serve cut cells, which an image never has.

  /// Appends the runs of all the cells' points. The lines must run along x.
  virtual void fill_points(const CellBox& /*cells*/, const PointLines& /*lines*/,
                           std::vector<PointRun>& /*runs*/) const {}
  /// Appends the hits of at least all links along the lines that have an end at a point of the cells.
  virtual void cross_points(const CellBox& /*cells*/, const PointLines& /*lines*/,
                            std::vector<PointHit>& /*hits*/) const {}
  /// Returns those of the points asked for that no wall hides from the eye, which is measured as they are.
  [[nodiscard]] virtual PointSet visible_points(Int3 /*cell*/, Vec3 /*eye*/, const CellPoints& /*points*/,
                                                PointSet asked) const {
    return asked;
  }

  // These three serve cut volumes. A shape has facets, or is round, or is an image.

  [[nodiscard]] virtual const Facets* facets() const { return nullptr; }
  [[nodiscard]] virtual std::optional<RoundForm> round_form() const { return std::nullopt; }
  /// Returns at least those of the cells whose centres lie within `reach` of a round shape's surface.
  [[nodiscard]] virtual std::vector<Run> cells_near(CellBox /*cells*/, double /*reach*/) const { return {}; }

  struct Traits {
    Box bounds;
    Bool3 repeats;                ///< The periodic axes along which the shape has images.
    bool fills_surface = true;    ///< Whether fill() alone settles the centres that lie on the surface.
    bool several_shells = false;  ///< Whether one part of the surface may lie inside another.
    std::string warning;
  };
  [[nodiscard]] const Traits& traits() const { return traits_; }

 protected:
  void set_traits(Traits traits) { traits_ = std::move(traits); }

 private:
  Traits traits_;
};

/// The shape must be a sphere or a cylinder.
std::unique_ptr<GridShape> make_round_shape(const Shape& shape, const Domain& domain);
/// The shape must be a box, a polygon or a mesh.
std::unique_ptr<GridShape> make_facet_shape(const Shape& shape, const Domain& domain);
std::unique_ptr<GridShape> make_image_shape(const Voxels& voxels, bool inverted, const Domain& domain,
                                            const CellBox& rows);

/// Images are inverted here; for every other shape `fluid_inside` is left to the caller. An image is
/// kept only around the given rows of cells; tessellate() needs none.
inline std::unique_ptr<GridShape> make_grid_shape(const Body& body, const Domain& domain,
                                                  const CellBox& rows) {
  if (const auto* voxels = std::get_if<Voxels>(&body.shape)) {
    return make_image_shape(*voxels, body.fluid_inside, domain, rows);
  }
  const bool round =
      std::holds_alternative<Sphere>(body.shape) || std::holds_alternative<Cylinder>(body.shape);
  return round ? make_round_shape(body.shape, domain) : make_facet_shape(body.shape, domain);
}

/// Returns whether the body is the outside of its GridShape.
inline bool is_complement(const Body& body) { return body.fluid_inside && !body.is_image(); }

/// Returns the grid coordinates of a position in metres. In 2D the plane z = 0 stays where it is.
inline Vec3 to_grid(const Domain& domain, Vec3 position) {
  return (position - domain.center_of({})) / domain.spacing;
}

inline Vec3 to_metres(const Domain& domain, Vec3 point) {
  return domain.center_of({}) + domain.spacing * point;
}

/// Returns the domain's faces, in grid coordinates.
inline Box faces_of(const Domain& domain) { return grown({{}, to_real(domain.cells - Int3{1, 1, 1})}, 0.5); }

/// Returns the box through the outermost centres of the cells.
inline Box centers_of(const CellBox& cells) {
  return {to_real(cells.begin), to_real(cells.end - Int3{1, 1, 1})};
}

inline CellBox grown(const CellBox& cells, int margin) {
  const Int3 step{margin, margin, margin};
  return {cells.begin - step, cells.end + step};
}

/// Returns those of the cells whose centres lie in the box; begin == end along an axis if there are none.
inline CellBox cells_within(const Box& box, CellBox cells) {
  for (int axis = 0; axis < 3; ++axis) {
    const double end = cells.end[axis];
    cells.begin[axis] = int(std::clamp(std::ceil(box.min[axis]), double(cells.begin[axis]), end));
    cells.end[axis] = int(std::clamp(std::floor(box.max[axis]) + 1, double(cells.begin[axis]), end));
  }
  return cells;
}

/// Appends those cells of a row that lie from x = low to high.
inline void add_run(const CellBox& cells, int y, int z, double low, double high, std::vector<Run>& runs) {
  const double begin = std::max(std::ceil(low), double(cells.begin.x));
  const double end = std::min(std::floor(high) + 1, double(cells.end.x));
  if (begin < end) runs.push_back({y, z, int(begin), int(end)});
}

/// Does the same for one point of the cells, as far as that has a run.
inline void add_point_run(const CellBox& cells, int y, int z, int point, double low, double high,
                          std::vector<PointRun>& runs) {
  const double begin = std::max(std::ceil(low), double(cells.begin.x));
  const double end = std::min(std::ceil(high), double(cells.end.x));
  if (begin < end) runs.push_back({{y, z, int(begin), int(end)}, point});
}

/// Returns whether the box reaches both faces of the domain along the axis.
inline bool spans(const Box& box, const Domain& domain, int axis) {
  return box.min[axis] <= -0.5 + on_surface && box.max[axis] >= domain.cells[axis] - 0.5 - on_surface;
}

}  // namespace ostro
