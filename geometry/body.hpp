// A solid as a case describes it, in metres.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "core/cell_mask.hpp"
#include "core/error.hpp"
#include "core/motion.hpp"
#include "core/scalar_conditions.hpp"
#include "core/vector.hpp"

namespace ostro {

/// In 2D a sphere is a circle.
struct Sphere {
  Vec3 center;
  double radius = 0;
};

struct Box {
  Vec3 min, max;
};

struct Cylinder {
  Vec3 from, to;
  double radius = 0;
};

/// A closed outline in the x-y plane. In 3D it spans all z.
struct Polygon {
  std::vector<Vec3> points;
};

struct TriangleMesh {
  std::vector<Vec3> vertices;
  std::vector<std::array<std::int32_t, 3>> triangles;
};

struct Mesh {
  std::shared_ptr<const TriangleMesh> surface;
  bool is_thin_wall = false;  ///< Whether its open shells enclose nothing, and get no lids.
  std::string digest;         ///< A resume compares this to notice a changed mesh.
};

/// An image that is left in its file, so that each rank holds only what it needs. Only one thread at a time
/// may use it.
struct ImageSource {
  std::function<CellMask(const CellBox& rows)> read;
  std::int64_t slab_voxels = 0;  ///< A walk through the image holds about this many at a time.
  std::uint64_t digest = 0;      ///< The XXH3 digest of the words of its whole mask.
  /// mean_pore_chord() keeps its results for 2D and 3D here.
  std::array<std::optional<double>, 2> pore_chords;
};

/// An image stretched over the whole domain. See geometry/voxel_rows.hpp for its voxels.
struct Voxels {
  std::shared_ptr<const CellMask> solid;  ///< If there is a file, this has only the extents.
  std::shared_ptr<ImageSource> file;
  std::optional<double> picked_threshold;  ///< The value that `threshold: auto` picked.
};

using Shape = std::variant<Sphere, Box, Cylinder, Polygon, Mesh, Voxels>;

/// What a body or a wall face says of its own boundary layer.
struct WallFinish {
  std::optional<bool> has_model;  ///< By default Numerics::wall_model decides.
  double roughness = 0;           ///< The size of an equivalent sand grain, m.
};

struct Body {
  std::string name;
  Shape shape;
  bool fluid_inside = false;
  Vec3 center;    ///< The pivot of spin and torque.
  Vec3 velocity;  ///< The surface slides in place at this velocity, in m/s.
  Vec3 spin;      ///< The surface turns in place at this angular velocity, in rad/s.
  Location where;
  WallFinish finish;
  /// Set in a grid that is one of several. The body may then lie outside it, fill it, or be too small for it.
  bool is_among_levels = false;
  ScalarConditions scalars;
  std::optional<Material> material;  ///< Set if it conducts heat. It then has no temperature or heat flux.
  /// W, as a function of time. It arises evenly within a conducting body, and on the surface of any other.
  std::optional<Expression> power;
  std::optional<Expression> initial_temperature;  ///< Of a conducting body. By default it is Heat::initial.
  /// Set if the body moves through the grid. It then does not slide, and no grid's geometry holds it.
  std::optional<Motion> motion;

  [[nodiscard]] bool is_image() const { return std::holds_alternative<Voxels>(shape); }
  /// Returns whether the flow goes round it, and not through. Only then do drag and lift coefficients mean
  /// anything.
  [[nodiscard]] bool is_obstacle() const { return !fluid_inside && !is_image(); }
  [[nodiscard]] bool slides() const { return velocity != Vec3{} || spin != Vec3{}; }
  [[nodiscard]] bool moves() const { return motion.has_value(); }
  [[nodiscard]] bool is_free() const { return motion && motion->free; }

  [[nodiscard]] Vec3 surface_velocity(Vec3 position) const {
    return velocity + cross(spin, position - center);
  }
};

inline bool has_image(const std::vector<Body>& bodies) {
  return std::ranges::any_of(bodies, &Body::is_image);
}

}  // namespace ostro
