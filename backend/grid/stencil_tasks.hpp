// Differences and filters. None reads through a wall: beside one it takes a shorter stencil.
#pragma once

#include "backend/field_kernels.hpp"
#include "backend/grid/stencil.hpp"

namespace ostro {

/// The central differences of Fornberg (1988, Math. Comp. 51, 699, table 1), of the highest order that the
/// clear cells on both sides allow. Next to a wall they are one-sided.
OSTRO_INLINE double first_derivative(const Neighbourhood& at, int plane, int axis, int below, int above) {
  const auto across = [&](int k) OSTRO_LAMBDA { return at(plane, axis, k) - at(plane, axis, -k); };
  const int radius = smaller(below, above);
  if (radius == 1) return 0.5 * across(1);
  if (radius == 2) return (8 * across(1) - across(2)) * (1.0 / 12);
  if (radius == 3) return (45 * across(1) - 9 * across(2) + across(3)) * (1.0 / 60);
  if (below + above == 0) return 0;
  const int sign = above > 0 ? 1 : -1;
  const double near = at(plane, axis, sign) - at(plane);
  return sign * (below + above == 1 ? near : 2 * near - 0.5 * (at(plane, axis, 2 * sign) - at(plane)));
}

struct VelocityGradient {
  double of[3][3] = {};  ///< of[a][b] = d u_b / d x_a

  OSTRO_INLINE VelocityGradient(const Neighbourhood& at, Int3 reach) {
    unroll<3>([&]<int a>() OSTRO_LAMBDA {
      const int below = at.clearance(a, -1, reach[a]), above = at.clearance(a, 1, reach[a]);
      unroll<3>([&]<int b>() OSTRO_LAMBDA {
        of[a][b] = first_derivative(at, FlowPlane::velocity + b, a, below, above);
      });
    });
  }

  [[nodiscard]] OSTRO_INLINE Vec3 curl() const {
    return {of[1][2] - of[2][1], of[2][0] - of[0][2], of[0][1] - of[1][0]};
  }
  [[nodiscard]] OSTRO_INLINE double enstrophy() const { return dot(curl(), curl()) / 2; }
  /// 2 S:S
  [[nodiscard]] OSTRO_INLINE double strain_rate_squared() const {
    const Vec3 stretch{of[0][0], of[1][1], of[2][2]};
    const Vec3 shear{of[1][2] + of[2][1], of[2][0] + of[0][2], of[0][1] + of[1][0]};
    return 2 * dot(stretch, stretch) + dot(shear, shear);
  }
  /// (W:W - S:S) / 2, of Hunt, Wray and Moin (1988).
  [[nodiscard]] OSTRO_INLINE double q_criterion() const {
    return enstrophy() / 2 - strain_rate_squared() / 4;
  }
  /// What stands for the strain rate in Vreman's eddy viscosity: see collision/stored_moments.hpp.
  [[nodiscard]] OSTRO_INLINE double vreman_rate() const {
    const Vec3 x{of[0][0], of[0][1], of[0][2]}, y{of[1][0], of[1][1], of[1][2]},
        z{of[2][0], of[2][1], of[2][2]};
    const double square = dot(x, x) + dot(y, y) + dot(z, z);
    const Vec3 xy = cross(x, y), yz = cross(y, z), zx = cross(z, x);
    return square > 0 ? 2.5 * ::sqrt((dot(xy, xy) + dot(yz, yz) + dot(zx, zx)) / square) : 0;
  }
};

enum class Derived { none, vorticity, plane_vorticity, q_criterion, strain_rate, enstrophy, vreman_rate };

/// From a patch of flow to its walls and the quantity.
struct Derive {
  Patch to;
  Int3 reach;
  Derived quantity = Derived::none;

  OSTRO_INLINE void operator()(const Neighbourhood& at, Int3 cell) const {
    const std::int64_t index = to.index_of(cell);
    to(FlowPlane::walls, index) = at(FlowPlane::walls);
    if (at.is_solid()) return;
    const VelocityGradient gradient(at, reach);
    const Vec3 curl = gradient.curl();
    to(1, index) = quantity == Derived::vorticity         ? curl.x
                   : quantity == Derived::plane_vorticity ? curl.z
                   : quantity == Derived::q_criterion     ? gradient.q_criterion()
                   : quantity == Derived::enstrophy       ? gradient.enstrophy()
                   : quantity == Derived::vreman_rate     ? gradient.vreman_rate()
                                                          : ::sqrt(gradient.strain_rate_squared());
    if (quantity != Derived::vorticity) return;
    to(2, index) = curl.y;
    to(3, index) = curl.z;
  }
};

/// Along one axis: (1 2 1) / 4, (1 4 6 4 1) / 16, or equal weights. It stays symmetric beside a wall, so it
/// leaves a linear field as it is.
struct Smooth {
  Patch to;
  int planes = 2, axis = 0, radius = 1;
  bool binomial = true;

  OSTRO_INLINE void operator()(const Neighbourhood& at, Int3 cell) const {
    const std::int64_t index = to.index_of(cell);
    to(FlowPlane::walls, index) = at(FlowPlane::walls);
    if (at.is_solid()) return;
    const int clear = at.clearance(axis, 1, at.clearance(axis, -1, radius));
    for (int plane = 1; plane < planes; ++plane) {
      const auto pair = [&](int k) OSTRO_LAMBDA { return at(plane, axis, k) + at(plane, axis, -k); };
      double value = at(plane);
      if (!binomial) {
        for (int k = 1; k <= clear; ++k) value += pair(k);
        value /= 2 * clear + 1;
      } else if (clear > 0) {
        value = clear == 1 ? (2 * value + pair(1)) / 4 : (6 * value + 4 * pair(1) + pair(2)) / 16;
      }
      to(plane, index) = value;
    }
  }
};

struct SumFlow {
  Patch flow;
  Int3 reach;

  OSTRO_INLINE void operator()(const Neighbourhood& at, Int3 cell, FieldSums& sums) const {
    const bool is_in_body = at(FlowPlane::walls) == covered_mark;
    if (at(FlowPlane::walls) >= solid_mark && !is_in_body) return;
    const Vec3 u{at(FlowPlane::velocity), at(FlowPlane::velocity + 1), at(FlowPlane::velocity + 2)};
    const double speed_squared = dot(u, u), density = flow(FlowPlane::density, cell);
    const bool finite = speed_squared + density * density < HUGE_VAL;
    // The fluid within a moving body is fictitious, but its mass is part of what the lattice conserves.
    if (is_in_body && finite) {
      sums.density += density;
      return;
    }
    sums.add({density, speed_squared / 2, VelocityGradient(at, reach).enstrophy(), u, density, density,
              finite ? speed_squared : HUGE_VAL, cell});
  }
};

}  // namespace ostro
