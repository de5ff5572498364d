// The signed distance from a body's surface, in its own frame and in cells. It is negative in the solid.
#pragma once

#include "core/portable.hpp"
#include "core/vector.hpp"

namespace ostro {

/// It does not own its memory. geometry/moving/distance_field.hpp makes it.
struct DistanceTable {
  /// From `outer_band` outside to `inner_band` inside, a distance is right to a few hundredths of a cell.
  /// Farther off it has the right sign, lies past the band, and is no larger than the true one.
  static constexpr float outer_band = 4, inner_band = 6;

  const void* data = nullptr;  ///< The one array of the table. It may be null for a sphere.
  /// The solid lies within this ball, unless the fluid is inside the shape.
  Triple<float> ball_center;
  float ball_radius = 0;
  bool is_complement = false;

  /// Both back ends give the same bits. In 2D the point's z is 0.
  OSTRO_INLINE float operator()(Triple<float> own) const {
    const Triple<float> arm = own - ball_center;
    const float distance = ::sqrtf(dot(arm, arm)) - ball_radius;
    return is_complement ? -distance : distance;
  }

  /// The direction in which the distance rises. It has unit length, or is zero on a ridge.
  [[nodiscard]] OSTRO_INLINE Triple<float> normal(Triple<float> own) const {
    const Triple<float> arm = own - ball_center;
    return (is_complement ? -1.0F : 1.0F) / ::sqrtf(dot(arm, arm) + 1e-20F) * arm;
  }
};

}  // namespace ostro
