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

  OSTRO_INLINE void add(const Tally& other) {
    unroll<size>([&]<int n>() OSTRO_LAMBDA { counts[n] += other.counts[n]; });
  }
};

/// `position` is that of the link's cell.
OSTRO_INLINE void tally_link(Tally& tally, const Surface& surface, Int3 position, Int3 c, double kappa,
                             double incoming, double outgoing) {
  Vec3 arm = to_real(position) - surface.pivot;
  Vec3 force = -(incoming + outgoing) * to_real(c);
  if (surface.velocity != Vec3{} || surface.spin != Vec3{}) {
    arm = arm - fraction_for(kappa) * to_real(c);  // At rest the force lies along the link, and any point serves.
    force += (incoming - outgoing) * (surface.velocity + cross(surface.spin, arm));
  }
  const Vec3 torque = cross(arm, force);
  unroll<3>([&]<int axis>() OSTRO_LAMBDA {
    tally.counts[Tally::force + axis] += Tally::Count(::llrint(force[axis] * surface.force_scale));
    tally.counts[Tally::torque + axis] += Tally::Count(::llrint(torque[axis] * surface.torque_scale));
  });
  tally.counts[Tally::inflow] += Tally::Count(::llrint((incoming - outgoing) * surface.force_scale));
}

}  // namespace ostro
