// Where a rigid body is and how it moves, in metres and seconds or in cells and steps.
//
// A body's own frame has its origin at the pivot, and the domain's axes while the body stands where the case
// gives its shape.
#pragma once

#include "core/portable.hpp"
#include "core/vector.hpp"

namespace ostro {

/// A quaternion of unit length.
struct Rotation {
  double w = 1;
  Vec3 v;

  /// A right-handed turn about the vector, by its length in radians. It is for the host alone, since a GPU's
  /// sine has other bits.
  static Rotation by(Vec3 angle) {
    const double size = norm(angle);
    return size == 0 ? Rotation{} : Rotation{std::cos(size / 2), std::sin(size / 2) / size * angle};
  }

  OSTRO_INLINE Vec3 operator()(Vec3 vector) const {
    const Vec3 twice = 2.0 * cross(v, vector);
    return vector + w * twice + cross(v, twice);
  }
  [[nodiscard]] OSTRO_INLINE Rotation inverse() const { return {w, -v}; }
  /// This turn after the other.
  OSTRO_INLINE Rotation operator*(const Rotation& other) const {
    return {w * other.w - dot(v, other.v), w * other.v + other.w * v + cross(v, other.v)};
  }
};

struct BodyState {
  Vec3 position;  ///< Of the pivot. It does not wrap round at periodic faces.
  Rotation rotation;
  Vec3 velocity;  ///< Of the pivot.
  Vec3 spin;      ///< The angular velocity.
  Vec3 angle;     ///< The integral of the spin, which counts whole turns too.

  [[nodiscard]] OSTRO_INLINE Vec3 to_domain(Vec3 own) const { return position + rotation(own); }
  [[nodiscard]] OSTRO_INLINE Vec3 to_own(Vec3 point) const { return rotation.inverse()(point - position); }
  /// `arm` leads from the pivot to the point.
  [[nodiscard]] OSTRO_INLINE Vec3 velocity_at(Vec3 arm) const { return velocity + cross(spin, arm); }
};

}  // namespace ostro
