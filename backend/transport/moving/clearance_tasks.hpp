// Finds how far the volumes are from the moving bodies.
#pragma once

#include "backend/transport/loops.hpp"
#include "backend/transport/moving/near_volumes.hpp"

namespace ostro {

/// A body is taken on at its present velocity for no more cells than this.
inline constexpr float farthest_lead = 5;

OSTRO_INLINE float summed_speed(Vec3 velocity) {
  return float(::fabs(velocity.x) + ::fabs(velocity.y) + ::fabs(velocity.z));
}

/// Items are tiles. It lists those that may be near a body in this step, or were so when last measured.
struct ListNearTiles {
  NearJob job;
  std::uint8_t* were_near;

  OSTRO_INLINE void operator()(std::uint32_t item) const {
    constexpr float radius = 2.6F, reach = DistanceTable::outer_band + radius;
    const NearTile tile = job.tiles[item];
    const Vec3 middle{tile.corner.x + 1.5, tile.corner.y + 1.5,
                      job.mesh.dimensions == 3 ? tile.corner.z + 1.5 : 0};
    const BodyFrame frame = job.frame(tile.level);
    const float time = (job.lead + job.carrier.duration) / float(job.mesh.boxes[tile.level].size);
    bool is_near = false;
    for (int index = 0; index < frame.count && !is_near; ++index) {
      const NearBody body = frame.measure(index, middle, reach + farthest_lead);
      if (body.index < 0) continue;
      const float speed =
          summed_speed(frame.velocity(body)) + 2 * radius * summed_speed(frame.states[index].spin);
      is_near = body.distance < reach + time * speed;
    }
    if (is_near || were_near[item] != 0) job.list[1 + take_number(job.list)] = item;
    were_near[item] = is_near ? 1 : 0;
  }
};

struct MeasureClearance {
  static constexpr bool measures = true;

  NearJob job;

  OSTRO_INLINE void operator()(const NearVolume& own) const {
    const BodyFrame frame = job.frame(own.level);
    const float start = job.lead / own.size, end = start + job.carrier.duration / own.size;
    Clearance nearest;
    for (int index = 0; index < frame.count; ++index) {
      const NearBody now = frame.measure(index, own.point, DistanceTable::outer_band + farthest_lead);
      if (now.index < 0) continue;
      const Vec3 velocity = frame.velocity(now);
      if (now.distance > DistanceTable::outer_band + end * summed_speed(velocity)) continue;
      const Vec3 point = own.point - double{start} * velocity;
      const NearBody first = start == 0 ? now : frame.measure(index, point);
      const NearBody last = frame.measure(index, own.point - double{end} * velocity);
      if (first.index < 0 || last.index < 0) continue;
      const float widening = widening_at(frame, first, point);
      if (smaller(first.distance, last.distance) - widening >= Clearance::nearest_open) continue;
      const auto bounded = [&](float distance) OSTRO_LAMBDA {
        return smaller(larger(distance - widening, Clearance::deepest), Clearance::nearest_open + 0.5F);
      };
      if (bounded(first.distance) < nearest.start)
        nearest = {bounded(first.distance), nearest.end, std::uint16_t(frame.shapes[index].body),
                   std::uint16_t(widening * Clearance::widening_counts)};
      nearest.end = smaller(nearest.end, bounded(last.distance));
    }
    job.carrier.clearances[own.place] = nearest;
  }

 private:
  /// A blade counts as two cells thick at least, so that a dry cell always parts its two sides. The point
  /// that is one cell under the surface tells its thickness, by how much nearer it is to another face.
  static OSTRO_INLINE float widening_at(const BodyFrame& frame, const NearBody& body, Vec3 point) {
    if (body.distance < -1) return 0;
    const Vec3 under = point - double{body.distance + 1} * frame.normal(body);
    return wet_share(0.5F * frame.measure(body.index, under).distance);
  }
};

/// Gives the volumes the fluid that they hold at the start of a run.
struct FillWithFluid {
  static constexpr bool measures = false;

  NearJob job;

  OSTRO_INLINE void operator()(const NearVolume& own) const {
    job.carrier.excess[own.place] = wet_share(job.carrier.clearances[own.place].start) - 1;
  }
};

}  // namespace ostro
