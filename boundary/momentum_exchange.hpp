// What a link hands to its surface in one step, after Wen et al. (2014, J. Comput. Phys. 266, 161):
//
//   force = (c_out - u_wall) f_out - (c_in - u_wall) f_in
//
// The populations are deviations, so still fluid pushes on nothing. Each link's share is worked out in double
// and added up as a fixed-point integer: the sum is then the same in any order, on any device.
#pragma once

#include <cmath>
#include <cstdint>

#include "boundary/interpolated_wall.hpp"

namespace ostro {

struct Tally {
  /// Unsigned, so that partial sums may wrap.
  using Count = unsigned long long;
  static constexpr int force = 0, torque = 3, inflow = 6, size = 7;

  Count counts[size] = {};
};

/// A force whose line passes `arm` from the surface's pivot.
OSTRO_INLINE void tally_force(Tally& tally, const Surface& surface, Vec3 arm, Vec3 force) {
  const Vec3 torque = cross(arm, force);
  unroll<3>([&]<int axis>() OSTRO_LAMBDA {
    tally.counts[Tally::force + axis] += Tally::Count(::llrint(force[axis] * surface.force_scale));
    tally.counts[Tally::torque + axis] += Tally::Count(::llrint(torque[axis] * surface.torque_scale));
  });
}

/// A port counts what flows in, and a body the momentum. `position` is that of the link's cell.
OSTRO_INLINE void tally_link(Tally& tally, const Surface& surface, Int3 position, Int3 c,
                             const LinkTerms& terms, double incoming, double outgoing) {
  if (surface.is_port) {
    tally.counts[Tally::inflow] += Tally::Count(::llrint((incoming - outgoing) * surface.force_scale));
    return;
  }
  const Vec3 arm = to_real(position) - fraction_for(double{terms.interpolation}) * to_real(c) - surface.pivot;
  const Vec3 wall_velocity = surface.velocity + cross(surface.spin, arm);
  tally_force(tally, surface, arm,
              (incoming - outgoing) * wall_velocity - (incoming + outgoing) * to_real(c));
}

}  // namespace ostro
