// One reader for each mesh format. VTK's own for STL and PLY round coordinates to single precision.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "core/vector.hpp"
#include "io/shapes/input_file.hpp"

namespace ostro {

/// The faces as a file lists them. read_mesh() checks that their corners exist.
struct PolygonList {
  std::vector<Vec3> vertices;
  std::vector<std::int32_t> corners;  ///< The vertices of one face after another, counted from 0.
  std::vector<std::int32_t> sizes;    ///< How many corners each face has.
  bool single_precision = false;

  /// Refuses an index that cannot name a vertex, and a face with too many corners.
  void add_face(std::span<const std::int64_t> face, const InputFile& file);
  /// Each three corners in a row make a triangle. A negative index starts a new strip.
  void add_strips(std::span<const std::int64_t> strips, const InputFile& file);
};

PolygonList read_stl(const InputFile& file);
PolygonList read_obj(const InputFile& file);
PolygonList read_ply(const InputFile& file);
PolygonList read_vtp(const InputFile& file);

}  // namespace ostro
