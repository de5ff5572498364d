// Boussinesq buoyancy, as the kernels see it: one number for each cell, times a constant vector.
#pragma once

#include "core/layout.hpp"

namespace ostro {

/// It does not own its memory.
struct Buoyancy {
  /// The temperature over the reference, in K: a Real for each cell, at its place in a dense buffer. It is
  /// null without buoyancy.
  void* excess = nullptr;
  /// The force of one kelvin, in lattice units and in both kinds of arithmetic.
  double as_double[3] = {};
  float as_float[3] = {};

  [[nodiscard]] OSTRO_INLINE bool exists() const { return excess != nullptr; }

  template <class Real>
  [[nodiscard]] OSTRO_INLINE Real* excess_at(Place place) const {
    return static_cast<Real*>(excess) + place;
  }

  template <class Real>
  [[nodiscard]] OSTRO_INLINE Real per_kelvin(int axis) const {
    return sizeof(Real) == sizeof(float) ? Real(as_float[axis]) : Real(as_double[axis]);
  }

  /// A Value holds one Real, or several.
  template <int dimensions, class Real, class Value>
  OSTRO_INLINE void add_to(Value (&force)[3], Value own_excess) const {
    unroll<dimensions>([&]<int axis>() OSTRO_LAMBDA {
      const Real factor = per_kelvin<Real>(axis);
      force[axis] = fused(own_excess, Value(factor), force[axis]);
    });
  }

  /// Takes half of a cell's buoyancy out of the velocity that it stores.
  OSTRO_INLINE void take_half_from(double (&velocity)[3], double own_excess) const {
    for (int axis = 0; axis < 3; ++axis) velocity[axis] -= 0.5 * own_excess * as_double[axis];
  }
};

}  // namespace ostro
