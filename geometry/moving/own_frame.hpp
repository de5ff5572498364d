// A body's own frame, in cells, and the faces of the domain at which its shape has no end.
#pragma once

#include "core/domain.hpp"
#include "geometry/box_tree.hpp"

namespace ostro {

inline constexpr Box all_space{empty_box.max, empty_box.min};

struct OwnFrame {
  Vec3 pivot;  ///< m
  double spacing = 1;
  int dimensions = 3;
  /// The shape is cut off at these planes, and has no surface in them. Beyond one it goes on as a prism, or
  /// repeats if the axis has a period.
  Box limits = all_space;
  Vec3 period;
  double slack = 0;  ///< What lies this near to a limit lies in it.
  Box bounds;        ///< They are those of the shape within the limits.

  [[nodiscard]] Vec3 from_metres(Vec3 position) const {
    Vec3 own = (position - pivot) / spacing;
    if (dimensions == 2) own.z = 0;
    return own;
  }
  /// Returns the point within the limits that stands for this one.
  [[nodiscard]] Vec3 within_limits(Vec3 own) const;
};

/// A shape has no end at two periodic faces that it spans. Nor has it one at another face that it reaches, if
/// it never moves across that face, as a shaft or a drum that turns about the face's normal does not.
OwnFrame own_frame(const Body& body, const Domain& domain, double spacing);

/// Here only periodic faces cut the shape off, and a polygon's prism ends with the domain.
OwnFrame frame_of_one_period(const Body& body, const Domain& domain);

}  // namespace ostro
