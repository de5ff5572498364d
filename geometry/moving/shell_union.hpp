// The shells of a box, a polygon or a mesh as one solid, and the part of their surface that the fluid meets.
#pragma once

#include "geometry/facets.hpp"
#include "geometry/moving/own_frame.hpp"

namespace ostro {

/// A triangle in the body's own frame. In 2D it is part of an upright wall from z = -1/2 to 1/2.
struct WettedFace {
  std::array<Vec3, 3> corners;
  Vec3 normal;            ///< It has unit length, and points out of the solid.
  bool is_sheet = false;  ///< Whether the fluid is on both sides.
  /// Whether it is one of the two faces of a closed sheet, each of which stands for half of the area.
  bool is_doubled = false;
};

class ShellUnion {
 public:
  ShellUnion(const Shape& shape, bool fluid_inside, const Domain& domain, const OwnFrame& frame);

  [[nodiscard]] bool is_solid(Vec3 own) const;
  /// Cuts the triangles where shells meet, and returns the pieces within the frame's limits that are not
  /// buried.
  [[nodiscard]] std::vector<WettedFace> wetted_faces() const;
  /// Returns all the walls, whole and welded, in the body's own frame.
  [[nodiscard]] TriangleMesh walls() const;

 private:
  [[nodiscard]] Vec3 to_own(Vec3 point) const;
  [[nodiscard]] bool is_solid(const std::vector<int>& shells) const;
  void add_wetted_parts(const Facet& facet, std::vector<WettedFace>& faces) const;

  OwnFrame frame_;
  Domain
      grid_;  ///< The facets are in its coordinates. It is fine enough that their rounding does not matter.
  Facets facets_;
  std::vector<bool> has_lid_;  ///< By shell.
  bool fluid_inside_;
};

}  // namespace ostro
