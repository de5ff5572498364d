// Finds where a sector of a free body is about to touch its partners.
//
// A crew is the threads that search one sector: a warp, or one thread of a CPU. All of them run this code.
//
//   crew.least(count, key)          gives the least key(item), or no_key
//   crew.next(first, count, test)   gives the first item from `first` on that passes the test, or `count`
//   crew.leads()                    is true in just one of them
#pragma once

#include "backend/dynamics/scene.hpp"

namespace ostro::dynamics {

inline constexpr unsigned long long no_key = ~0ULL;

/// Surfaces may close this share of their gap in a step, so a contact brakes over a few steps.
inline constexpr double closing_rate = 0.25;
/// No surface is looked for that is farther off, in cells.
inline constexpr double contact_reach = 2;

/// A collider where it is at one step.
struct PlacedCollider {
  const Collider& collider;
  const BodyState& state;
  const DistanceTable& table;
  const BodyFrame& frame;
  Vec3 to_center = state.rotation(collider.center);

  [[nodiscard]] OSTRO_INLINE Vec3 center() const { return state.position + to_center; }

  /// The arm from the pivot to the point, or to its nearest periodic image.
  [[nodiscard]] OSTRO_INLINE Vec3 arm_to(Vec3 point) const {
    return frame.shortest(point - center()) + to_center;
  }

  [[nodiscard]] OSTRO_INLINE double distance_to(Vec3 point) const {
    const Vec3 arm = arm_to(point);
    if (collider.kind == Collider::Kind::plane) return dot(arm, collider.normal);
    if (collider.kind == Collider::Kind::table)
      return table(narrowed(state.rotation.inverse()(arm))) - collider.margin;
    const double outside = length_of(arm - to_center) - collider.radius;
    return collider.is_hollow ? -outside : outside;
  }

  /// It has unit length, or none on a ridge of the distance.
  [[nodiscard]] OSTRO_INLINE Vec3 normal_at(Vec3 point) const {
    if (collider.kind == Collider::Kind::plane) return collider.normal;
    const Vec3 arm = arm_to(point);
    const Vec3 along = collider.kind == Collider::Kind::table
                           ? state.rotation(widened(table.normal(narrowed(state.rotation.inverse()(arm)))))
                           : (collider.is_hollow ? to_center - arm : arm - to_center);
    const double length = length_of(along);
    return length > 0 ? along / length : Vec3{};
  }

  /// Whether it may come within reach of a ball.
  [[nodiscard]] OSTRO_INLINE bool is_near(Vec3 ball, double radius) const {
    if (collider.kind == Collider::Kind::plane ||
        (collider.kind == Collider::Kind::ball && collider.is_hollow))
      return distance_to(ball) < radius + contact_reach;
    const Vec3 apart = frame.shortest(ball - center());
    const double most = radius + collider.radius + contact_reach;
    return collider.is_hollow || dot(apart, apart) < most * most;
  }

  /// A ball's probes do not turn with it.
  [[nodiscard]] OSTRO_INLINE Vec3 place_of(Triple<float> probe) const {
    return collider.kind == Collider::Kind::ball ? center() + (widened(probe) - collider.center)
                                                 : state.to_domain(widened(probe));
  }
};

struct NearestPoint {
  double gap = contact_reach;
  Vec3 point, normal;
};

/// The sector's probe that is nearest to the partner. Outer probes win a near tie, so that a face which lies
/// flat stands on its corners.
template <class Crew>
OSTRO_INLINE NearestPoint nearest_probe(const Crew& crew, const Triple<float>* probes, int count,
                                        const PlacedCollider& own, const PlacedCollider& other) {
  const unsigned long long key = crew.least(count, [&](int probe) {
    const double gap = other.distance_to(own.place_of(probes[probe]));
    if (!(gap < contact_reach)) return no_key;
    const double outward = length_of(widened(probes[probe]) - own.collider.center) / own.collider.radius;
    const double score = larger(gap - 0.02 * outward + 64, 0.0);
    return static_cast<unsigned long long>(score * 0x1p24) << 32 | unsigned(probe);
  });
  if (key == no_key) return {};
  const Vec3 point = own.place_of(probes[key & 0xffffffffU]);
  return {other.distance_to(point), point, other.normal_at(point)};
}

/// Looks between the probes, where a ball has its nearest point, and where a partner's tip or edge may poke.
OSTRO_INLINE NearestPoint refined(NearestPoint nearest, const PlacedCollider& own,
                                  const PlacedCollider& other) {
  if (own.collider.kind == Collider::Kind::ball && dot(nearest.normal, nearest.normal) > 0) {
    const Vec3 point = own.center() - own.collider.radius * nearest.normal, moved = point - nearest.point;
    const double gap = other.distance_to(point);
    if (gap < nearest.gap && dot(moved, moved) < 1) nearest = {gap, point, other.normal_at(point)};
  }
  if (other.collider.kind == Collider::Kind::plane || nearest.gap <= 0) return nearest;
  const Vec3 tip = nearest.point - nearest.gap * nearest.normal;
  const double gap = own.distance_to(tip) + own.collider.margin;
  return gap < nearest.gap - 0.05 ? NearestPoint{gap, tip, -own.normal_at(tip)} : nearest;
}

/// Puts a contact into the sector's slots if it may close soon, and gives how many are then filled. When they
/// are full, the widest gap goes.
OSTRO_INLINE int keep_contact(const FreeStep& step, const Sector& sector, int filled, int partner,
                              const NearestPoint& nearest, const PlacedCollider& own,
                              const PlacedCollider& other) {
  const Vec3 arm = own.collider.kind == Collider::Kind::ball
                       ? own.to_center - own.collider.radius * nearest.normal
                       : nearest.point - own.state.position;
  const Vec3 partner_arm = other.arm_to(nearest.point);
  const double closing =
      dot(other.state.velocity_at(partner_arm) - own.state.velocity_at(arm), nearest.normal);
  if (!(nearest.gap < smaller(0.1 + 2 * larger(closing, 0.0) / closing_rate, contact_reach))) return filled;

  Contact* contacts = step.contacts + sector.first_slot;
  int slot = filled;
  if (filled == sector.slot_count) {
    slot = 0;
    for (int k = 1; k < filled; ++k) slot = contacts[k].gap > contacts[slot].gap ? k : slot;
    if (contacts[slot].gap <= nearest.gap) return filled;
  }
  contacts[slot] = {sector.owner, partner, nearest.gap, nearest.normal, arm, partner_arm};
  const Grip* grips = step.grips + sector.first_slot;
  for (int k = 0; k < sector.slot_count && grips[k].partner_from_one > 0; ++k) {
    if (grips[k].partner_from_one == partner + 1) contacts[slot].first_impulse = grips[k].impulse;
  }
  return larger(filled, slot + 1);
}

template <class Crew>
OSTRO_INLINE void search_sector(const Crew& crew, const FreeStep& step, int index) {
  const Sector sector = step.sectors[index];
  const auto placed = [&](int number) {
    const Collider& collider = step.colliders[number];
    return PlacedCollider{collider, step.state_of(collider), step.table_of(collider), step.before};
  };
  const PlacedCollider own = placed(sector.owner);
  const Vec3 center = own.center();
  const double radius = own.collider.radius;
  const int* partners = step.partners + sector.first_partner;
  const auto is_near = [&](int k) { return placed(partners[k]).is_near(center, radius); };

  int filled = 0;
  for (int k = 0; (k = crew.next(k, sector.partner_count, is_near)) < sector.partner_count; ++k) {
    const PlacedCollider other = placed(partners[k]);
    NearestPoint nearest;
    if (sector.probe_count == 0) {
      const Vec3 normal = other.normal_at(center);
      nearest = {other.distance_to(center) - radius, center - radius * normal, normal};
    } else {
      nearest = nearest_probe(crew, step.probes + sector.first_probe, sector.probe_count, own, other);
      if (nearest.gap < contact_reach) nearest = refined(nearest, own, other);
    }
    if (crew.leads()) filled = keep_contact(step, sector, filled, partners[k], nearest, own, other);
  }
  if (crew.leads()) step.filled[index] = filled;
}

}  // namespace ostro::dynamics
