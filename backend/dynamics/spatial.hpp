// The algebra of a rigid body's six degrees of freedom, all about its pivot.
#pragma once

#include "core/pose.hpp"

namespace ostro::dynamics {

inline constexpr int freedoms = 6;

OSTRO_INLINE double length_of(Vec3 vector) { return ::sqrt(dot(vector, vector)); }

/// A velocity and a spin, or a force and a torque.
struct Spatial {
  Vec3 linear, angular;

  OSTRO_INLINE double& operator[](int k) { return k < 3 ? linear[k] : angular[k - 3]; }
  OSTRO_INLINE double operator[](int k) const { return k < 3 ? linear[k] : angular[k - 3]; }
  OSTRO_INLINE Spatial operator+(const Spatial& b) const { return {linear + b.linear, angular + b.angular}; }
  OSTRO_INLINE Spatial operator-(const Spatial& b) const { return {linear - b.linear, angular - b.angular}; }
  friend OSTRO_INLINE Spatial operator*(double s, const Spatial& b) { return {s * b.linear, s * b.angular}; }

  /// The load of a force that acts at the end of an arm, and the velocity there.
  static OSTRO_INLINE Spatial of_force(Vec3 arm, Vec3 force) { return {force, cross(arm, force)}; }
  [[nodiscard]] OSTRO_INLINE Vec3 at(Vec3 arm) const { return linear + cross(angular, arm); }
};

OSTRO_INLINE Vec3 unit_vector(int axis) { return {double(axis == 0), double(axis == 1), double(axis == 2)}; }

/// The moments of a distribution of mass.
struct MassMoments {
  double mass = 0;
  Vec3 first;       ///< The mass times the arm of its centre.
  Vec3 inertia[3];  ///< The rows of the tensor.

  void add_point(double added, Vec3 arm) {
    mass += added;
    first += added * arm;
    for (int row = 0; row < 3; ++row)
      inertia[row] += added * (dot(arm, arm) * unit_vector(row) - arm[row] * arm);
  }

  [[nodiscard]] OSTRO_INLINE MassMoments plus(double share, const MassMoments& other) const {
    MassMoments sum{mass + share * other.mass, first + share * other.first};
    for (int row = 0; row < 3; ++row) sum.inertia[row] = inertia[row] + share * other.inertia[row];
    return sum;
  }

  /// The momentum of the mass, which has been turned by `rotation`, at a velocity.
  [[nodiscard]] OSTRO_INLINE Spatial momentum(const Rotation& rotation, const Spatial& velocity) const {
    const Vec3 moment = rotation(first), spin = rotation.inverse()(velocity.angular);
    const Vec3 spun{dot(inertia[0], spin), dot(inertia[1], spin), dot(inertia[2], spin)};
    return {mass * velocity.linear + cross(velocity.angular, moment),
            rotation(spun) + cross(moment, velocity.linear)};
  }
};

/// A symmetric matrix, of masses or of their inverses.
struct SpatialMatrix {
  Spatial rows[freedoms];

  OSTRO_INLINE Spatial operator*(const Spatial& vector) const {
    Spatial product;
    unroll<freedoms>([&]<int k>() OSTRO_LAMBDA {
      product[k] = dot(rows[k].linear, vector.linear) + dot(rows[k].angular, vector.angular);
    });
    return product;
  }

  /// Inverts the part of the matrix that belongs to the free coordinates, by Gauss-Jordan elimination, and
  /// clears the rest. That part must be positive definite.
  OSTRO_INLINE void invert(const bool (&is_free)[freedoms]) {
    unroll<freedoms>([&]<int pivot>() OSTRO_LAMBDA {
      const double inverse = is_free[pivot] ? 1 / rows[pivot][pivot] : 0;
      rows[pivot][pivot] = 1;
      const Spatial scaled = inverse * rows[pivot];
      unroll<freedoms>([&]<int k>() OSTRO_LAMBDA {
        const double factor = rows[k][pivot];
        rows[k][pivot] = 0;
        rows[k] = k == pivot ? scaled : rows[k] - factor * scaled;
      });
    });
  }
};

/// The turn about a vector of well under a radian, by the series of the sine and the cosine.
OSTRO_INLINE Rotation small_turn(Vec3 angle) {
  const double square = dot(angle, angle);
  return {1 - square * (1.0 / 8 - square * (1.0 / 384)),
          (0.5 - square * (1.0 / 48 - square * (1.0 / 3840))) * angle};
}

OSTRO_INLINE Rotation normalized(const Rotation& rotation) {
  const double scale = 1 / ::sqrt(rotation.w * rotation.w + dot(rotation.v, rotation.v));
  return {scale * rotation.w, scale * rotation.v};
}

/// The inverse of Rotation::by. It halves the angle until the series of the arc sine is short.
OSTRO_INLINE Vec3 angle_of(Rotation rotation) {
  for (int halving = 0; halving < 4; ++halving) rotation = normalized({1 + rotation.w, rotation.v});
  const double square = dot(rotation.v, rotation.v);
  return 32 * (1 + square * (1.0 / 6 + square * (3.0 / 40 + square * (15.0 / 336)))) * rotation.v;
}

}  // namespace ostro::dynamics
