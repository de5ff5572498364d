// A solid as a case describes it, in metres.
#pragma once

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
#include "core/vector.hpp"

namespace ostro {

/// A circle in 2D.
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
  std::string digest;         ///< Tells it from other meshes when a run is resumed.
};

/// An image that is left in its file, so that each rank holds only what it needs. For one thread at a time.
struct ImageSource {
  std::function<CellMask(const CellBox& rows)> read;
  std::int64_t slab_voxels = 0;  ///< A walk through the image holds about this many at a time.
  std::uint64_t digest = 0;      ///< XXH3 of the words of its whole mask.
  std::array<std::optional<double>, 2> pore_chords;  ///< In 2D and 3D, once mean_pore_chord() has found them.
};

/// An image stretched over the whole domain. See geometry/voxel_rows.hpp for its voxels.
struct Voxels {
  std::shared_ptr<const CellMask> solid;  ///< With a file it has the extents alone, and no rows.
  std::shared_ptr<ImageSource> file;
  std::optional<double> picked_threshold;  ///< What `threshold: auto` came to.
};

using Shape = std::variant<Sphere, Box, Cylinder, Polygon, Mesh, Voxels>;

struct Body {
  std::string name;
  Shape shape;
  bool fluid_inside = false;
  Vec3 center;    ///< The pivot of spin and torque.
  Vec3 velocity;  ///< Of the surface, which slides in place; m/s.
  Vec3 spin;      ///< Of the surface; rad/s.
  Location where;

  /// Whether the flow goes round it, and not through. Only then do drag and lift coefficients mean anything.
  [[nodiscard]] bool is_obstacle() const { return !fluid_inside && !std::holds_alternative<Voxels>(shape); }

  [[nodiscard]] Vec3 surface_velocity(Vec3 position) const {
    return velocity + cross(spin, position - center);
  }
};

}  // namespace ostro
