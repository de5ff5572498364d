// How much of a face a moving body leaves open. docs/internals/transport.md has the method.
#pragma once

#include "backend/transport/tables.hpp"
#include "boundary/limited_flux.hpp"

namespace ostro {

/// The part of a volume that is fluid, for its centre's distance from a surface in cells.
OSTRO_INLINE float wet_share(float distance) { return smaller(larger(0.5F + distance, 0.0F), 1.0F); }

/// The part through which a scalar diffuses. Beside a surface with a given value it begins at the first
/// centre in the fluid, since no gradient can be taken over less than no distance.
OSTRO_INLINE float diffusing_share(float distance, bool is_held) {
  return wet_share(is_held ? distance - 0.5F : distance);
}

/// A gate that is not cut changes no bit of what passes. A face on a boundary has one place on both sides.
class FaceGate {
 public:
  OSTRO_INLINE FaceGate(const TransportJob& job, Place first, Place second)
      : job_(job),
        first_(first),
        second_(second),
        is_cut_(job.carrier.clearances != nullptr && job.carrier.clearances[first].is_near() &&
                job.carrier.clearances[second].is_near()) {}

  [[nodiscard]] OSTRO_INLINE bool is_cut() const { return is_cut_; }

  /// Takes what would cross the open face from its first side, and gives what crosses its wet part. A volume
  /// that will be covered takes nothing in, and drains away from the body. `span` is the face's area times
  /// the distance between its volumes, in the unit of the flow.
  [[nodiscard]] OSTRO_INLINE float wetted(float flow, float span) const {
    if (!is_cut_) return flow;
    const Clearance first = job_.carrier.clearances[first_], second = job_.carrier.clearances[second_];
    const float start = 0.5F * (first.start + second.start), end = 0.5F * (first.end + second.end);
    const float first_rise = second.start - first.start, last_rise = second.end - first.end;
    // The face goes from dry to wet over this distance. It does so at once if it is parallel to the surface.
    const float width =
        larger(larger(1 - 0.5F * ::fabsf(first_rise + last_rise), ::fabsf(end - start)), 0.05F);
    flow *= wet_share(0.5F * (start + end) / width);
    if (wet_share(smaller(first.end, second.end)) > 0) return flow;
    // Where the way out turns round within the step, the middle of a blade is passing.
    const float rise = no_farther_than(last_rise, first_rise);
    return span * rise + (rise > 0 ? larger(flow, 0.0F) : rise < 0 ? smaller(flow, 0.0F) : 0);
  }

  /// The same, but no volume gives more than it holds.
  [[nodiscard]] OSTRO_INLINE float flow(float flow, float span = 1) const {
    if (!is_cut_) return flow;
    flow = wetted(flow, span);
    return flow * job_.carrier.wet_volumes[flow > 0 ? first_ : second_].outflow_share;
  }

  /// The share of the face's conductance that is left.
  [[nodiscard]] OSTRO_INLINE float conducting() const {
    return is_cut_ ? smaller(conducting_at(first_), conducting_at(second_)) : 1;
  }

  /// Takes how far the upwind value lies from the end of its range, and gives what a correction may use.
  template <class Real>
  [[nodiscard]] OSTRO_INLINE Real usable(bool is_from_first, Real behind) const {
    return is_cut_ ? behind * job_.carrier.wet_volumes[is_from_first ? first_ : second_].room : behind;
  }

 private:
  [[nodiscard]] OSTRO_INLINE float conducting_at(Place place) const {
    const Clearance& own = job_.carrier.clearances[place];
    const bool is_held = job_.scalar.moving_walls[own.body].rule == FaceRule::fixed;
    return smaller(diffusing_share(own.start, is_held), job_.carrier.wet_volumes[place].room);
  }

  const TransportJob& job_;
  Place first_, second_;
  bool is_cut_;
};

}  // namespace ostro
