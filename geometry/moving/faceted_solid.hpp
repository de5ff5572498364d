// Exact distances from the wetted surface of a box, a polygon or a mesh, in the body's own frame.
#pragma once

#include "geometry/moving/shell_union.hpp"

namespace ostro {

/// The point of the surface that is nearest to another point.
struct SurfaceFoot {
  Vec3 from, point;
  double distance = 0;  ///< It is negative in the solid.
  int face = -1;        ///< It is -1 if no face is within FacetedSolid::farthest, which is then the distance.
};

/// It is read-only once made, so threads may share it.
class FacetedSolid {
 public:
  static constexpr double farthest = 30;

  FacetedSolid(const Body& body, const Domain& domain, const OwnFrame& frame);

  [[nodiscard]] const ShellUnion& shells() const { return shells_; }
  /// No face is longer than a few bricks of a distance table.
  [[nodiscard]] std::span<const WettedFace> faces() const { return std::span(faces_).first(own_faces_); }
  [[nodiscard]] Vec3 normal_at(const SurfaceFoot& foot) const { return faces_[foot.face].normal; }
  [[nodiscard]] bool is_on_sheet(const SurfaceFoot& foot) const { return faces_[foot.face].is_sheet; }

  /// The answer for a point close by shortens the search.
  [[nodiscard]] SurfaceFoot nearest(Vec3 point, const SurfaceFoot& close_by = {}) const;
  /// Returns how far a ray runs before it leaves the solid, or `most` if that is less.
  [[nodiscard]] double way_out(Vec3 start, Vec3 direction, double most) const;

 private:
  OwnFrame frame_;
  ShellUnion shells_;
  std::vector<WettedFace> faces_;  ///< Those of the periodic images come last.
  std::size_t own_faces_ = 0;
  BoxTree tree_;
};

}  // namespace ostro
