// Gives the free bodies their new velocities, with inelastic impulses and Coulomb friction at their contacts.
//
// All contacts are relaxed at once, and each takes a body's mass for split evenly among that body's contacts
// (Tonge, Benevolenski and Voroshilov 2012). A gang is the threads that do it: a block, or one thread of a
// CPU.
//
//   gang.for_each(count, work)   calls work(item) for each item, and waits for all
//   gang.any(count, work)        does the same, and says whether any call returned true
//   gang.add(word, term)         adds to a word that others may be adding to, and gives what it held
#pragma once

#include "backend/dynamics/contact_search.hpp"
#include "backend/dynamics/newton_euler.hpp"

namespace ostro::dynamics {

/// Surfaces rest within so many cells of each other. A deeper overlap opens by a share in each step, up to a
/// speed in cells a step.
inline constexpr double resting_gap = 0.02, opening_rate = 0.02, fastest_opening = 0.003;
/// A contact remembers only this share of the change of its impulse. That damps what the few rounds of a step
/// leave unresolved in a pile, and still leaves no creep.
inline constexpr double grip_rate = 0.125;
inline constexpr int contact_rounds = 16;
inline constexpr double kick_counts = 0x1p56;

OSTRO_INLINE Spatial kicked_velocity(const BodyResponse& response) {
  Spatial kick;
  unroll<freedoms>([&]<int k>() OSTRO_LAMBDA {
    kick[k] = double(static_cast<long long>(response.kick[k])) * (1 / kick_counts);
  });
  return response.velocity + kick;
}

OSTRO_INLINE Vec3 contact_velocity(const FreeStep& step, int number, Vec3 arm) {
  const Collider& collider = step.colliders[number];
  return collider.rigid < 0 ? step.state_of(collider).velocity_at(arm)
                            : kicked_velocity(step.responses[collider.rigid]).at(arm);
}

/// The relative velocity that an impulse causes, for the split masses.
OSTRO_INLINE Vec3 response_to(const FreeStep& step, const Contact& contact, Vec3 impulse) {
  Vec3 velocity;
  for (int side = 0; side < 2; ++side) {
    const int rigid = step.colliders[side == 0 ? contact.owner : contact.partner].rigid;
    if (rigid < 0) continue;
    const BodyResponse& response = step.responses[rigid];
    const Vec3 arm = side == 0 ? contact.arm : contact.partner_arm;
    velocity += double(response.contacts) * (response.mobility * Spatial::of_force(arm, impulse)).at(arm);
  }
  return velocity;
}

/// A contact stays idle if the free axes hardly let it open, as where a wheel on a fixed axle grazes a wall.
OSTRO_INLINE void prepare_contact(const FreeStep& step, Contact& contact) {
  double trace = 0;
  for (int axis = 0; axis < 3; ++axis)
    trace += dot(unit_vector(axis), response_to(step, contact, unit_vector(axis)));
  const Vec3 response = response_to(step, contact, contact.normal);
  const double along = dot(response, contact.normal);
  if (!(along > 1e-3 * trace)) return;
  contact.normal_response = response;
  contact.tangent_response = larger(trace - along, 1e-3 * trace);
  contact.impulse = contact.change = contact.first_impulse;
}

OSTRO_INLINE double least_opening_speed(double gap) {
  if (gap > resting_gap) return -closing_rate * (gap - resting_gap);
  return smaller(opening_rate * larger(-gap - resting_gap, 0.0), fastest_opening);
}

/// One round of projected Jacobi iteration. It returns whether the impulse changed by enough to matter.
OSTRO_INLINE bool relax_contact(const FreeStep& step, Contact& contact) {
  if (contact.tangent_response == 0) return false;
  const Vec3 normal = contact.normal;
  Vec3 velocity = contact_velocity(step, contact.owner, contact.arm) -
                  contact_velocity(step, contact.partner, contact.partner_arm);
  const double along = dot(contact.normal_response, normal), old_push = dot(contact.impulse, normal);
  const double push =
      larger(old_push + (least_opening_speed(contact.gap) - dot(velocity, normal)) / along, 0.0);
  velocity += (push - old_push) * contact.normal_response;

  Vec3 friction = contact.impulse - (1 / contact.tangent_response) * velocity;
  friction = friction - dot(friction, normal) * normal;
  const double most =
      push * smaller(step.colliders[contact.owner].friction, step.colliders[contact.partner].friction);
  if (dot(friction, friction) > most * most) friction = most / length_of(friction) * friction;

  const Vec3 impulse = push * normal + friction;
  contact.change = impulse - contact.impulse;
  contact.impulse = impulse;
  return dot(contact.change, contact.change) * along * along > 1e-24;
}

template <class Gang>
OSTRO_INLINE void apply_change(const Gang& gang, const FreeStep& step, const Contact& contact) {
  for (int side = 0; side < 2; ++side) {
    const int rigid = step.colliders[side == 0 ? contact.owner : contact.partner].rigid;
    if (rigid < 0) continue;
    BodyResponse& response = step.responses[rigid];
    const Spatial kick =
        response.mobility * (side == 0 ? Spatial::of_force(contact.arm, contact.change)
                                       : Spatial::of_force(contact.partner_arm, -contact.change));
    unroll<freedoms>([&]<int k>() OSTRO_LAMBDA {
      // A term that is not finite must give the same bits everywhere.
      if (kick[k] != 0 && kick[k] > -64 && kick[k] < 64)
        gang.add(response.kick[k], static_cast<unsigned long long>(::llrint(kick[k] * kick_counts)));
    });
  }
}

template <class Gang>
OSTRO_INLINE void list_contacts(const Gang& gang, const FreeStep& step, int sector) {
  for (int k = 0; k < step.filled[sector]; ++k) {
    const int slot = step.sectors[sector].first_slot + k;
    step.listed[gang.add(*step.listed_count, 1)] = slot;
    const Contact& contact = step.contacts[slot];
    gang.add(step.responses[step.colliders[contact.owner].rigid].contacts, 1);
    if (const int rigid = step.colliders[contact.partner].rigid; rigid >= 0)
      gang.add(step.responses[rigid].contacts, 1);
  }
}

OSTRO_INLINE void remember_contacts(const FreeStep& step, int sector) {
  const int first = step.sectors[sector].first_slot, filled = step.filled[sector];
  for (int k = 0; k < step.sectors[sector].slot_count; ++k) {
    Grip& grip = step.grips[first + k];
    if (k >= filled && grip.partner_from_one == 0) return;
    const Contact& contact = step.contacts[first + k];
    grip = k >= filled ? Grip{}
                       : Grip{contact.partner + 1.0,
                              contact.first_impulse + grip_rate * (contact.impulse - contact.first_impulse)};
  }
}

/// All sectors have been searched.
template <class Gang>
OSTRO_INLINE void accelerate_bodies(const Gang& gang, const FreeStep& step) {
  gang.for_each(step.body_count, [&](int body) {
    if (body == 0) *step.listed_count = 0;
    respond_to_loads(step, body);
  });
  gang.for_each(step.sector_count, [&](int sector) { list_contacts(gang, step, sector); });
  if (const auto count = int(*step.listed_count); count > 0) {
    const auto contact = [&](int k) -> Contact& { return step.contacts[step.listed[k]]; };
    gang.for_each(count, [&](int k) { prepare_contact(step, contact(k)); });
    bool goes_on = true;
    for (int round = 0;; ++round) {
      gang.for_each(count, [&](int k) { apply_change(gang, step, contact(k)); });
      if (!goes_on || round == contact_rounds) break;
      goes_on = gang.any(count, [&](int k) { return relax_contact(step, contact(k)); });
    }
  }
  gang.for_each(larger(step.body_count, step.sector_count), [&](int k) {
    if (k < step.body_count) take_velocity(step, k, kicked_velocity(step.responses[k]));
    if (k < step.sector_count) remember_contacts(step, k);
  });
}

}  // namespace ostro::dynamics
