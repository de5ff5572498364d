// The outermost points of a moving body, which tell how fast its surface goes and how far it reaches.
#pragma once

#include <vector>

#include "core/domain.hpp"
#include "core/pose.hpp"
#include "geometry/body.hpp"

namespace ostro {

class BodyOutline {
 public:
  /// The body must outlive it.
  BodyOutline(const Body& body, const Domain& domain);

  /// The speed of the surface's fastest point.
  [[nodiscard]] double surface_speed(const BodyState& state) const;
  /// The same, but for a round body's turning about its own axis, which takes it through no cells.
  [[nodiscard]] double crossing_speed(const BodyState& state) const;
  [[nodiscard]] Box bounds(const BodyState& state) const;
  /// How far the surface lies from the pivot at most.
  [[nodiscard]] double reach() const;

 private:
  [[nodiscard]] double fastest_point(const BodyState& state) const;

  const Body& body_;
  int dimensions_;
  std::vector<Vec3> points_;  ///< In the body's own frame. The body lies within `radius_` of their hull.
  double radius_ = 0;
};

/// The diameter of the circle that the body sweeps as it turns about an axis through its pivot.
double swept_diameter(const Body& body, const Domain& domain, Vec3 axis);

/// The area that the body's part in the domain shows along an axis, roughly. In 2D it is a width.
double rough_shadow(const Body& body, const Domain& domain, int axis);

/// The axis along which a vector has its largest component.
int leading_axis(Vec3 vector);

}  // namespace ostro
