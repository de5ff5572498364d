// The free bodies of one level and all that they can hit, in its cells and steps. Pointers are to the
// device's memory. docs/internals/free-bodies.md has the method.
#pragma once

#include "backend/dynamics/spatial.hpp"
#include "backend/motion/frame.hpp"

namespace ostro::dynamics {

/// What does not change as a free body moves. Its moments are in its own frame.
struct RigidBody {
  int shape = 0;  ///< Its index in the frame.
  bool is_free[freedoms] = {};
  double mass = 0;
  Vec3 center_of_mass;
  MassMoments solid;  ///< Those of the body, but for any ballast that a very light one needs.
  /// How much the flow's load falls within a step in which the body speeds up. It may be negative.
  MassMoments coupled;
  MassMoments smoothing;  ///< It resists the second difference of the acceleration.
  double volume = 0;
  Vec3 centroid;
  Vec3 gravity;          ///< It acts on the body's mass less the displaced one.
  Vec3 lattice_gravity;  ///< The part of the lattice's force that is a weight, if the rest holds a bulk
                         ///< velocity.
  bool has_driving_force = false;
  Vec3 anchor;  ///< Where the springs are slack.
  Spatial stiffness, damping;
  Spatial spring_lead;  ///< A spring pulls as it would after so many more steps.
};

struct Owed {
  Spatial next_step;  ///< The momentum that a body has taken from the flow, and does not show yet.
  Spatial advanced;   ///< The part of that which the smoothing has lent it, for one step.
};

/// What a step works out for a free body.
struct BodyResponse {
  SpatialMatrix mobility;  ///< Turns an impulse into a change of velocity.
  Spatial velocity;        ///< At the step's end, if it hits nothing.
  /// What the contacts add to that, in fixed point, so that their order does not matter.
  unsigned long long kick[freedoms] = {};
  unsigned long long contacts = 0;
};

/// A face of the domain, or a body.
struct Collider {
  enum class Kind { plane, ball, table };

  Kind kind = Kind::table;
  DistanceTable table;  ///< Used if it does not move.
  Vec3 center;          ///< Of the ball that it is or that holds it, in its own frame.
  double radius = 0;    ///< Of that ball.
  bool is_hollow = false;
  double margin = 0;  ///< Others stay so far off the surface of its table.
  Vec3 normal;        ///< Of a plane through the pivot.
  int shape = -1;     ///< Its index in the frame, if it moves.
  int rigid = -1;     ///< Its index among the free bodies, if it is one.
  BodyState resting;  ///< Used if it does not move.
  double friction = HUGE_VAL;
};

/// A part of a free body's surface, which has at most one contact with each of its partners. A sector without
/// probes is a whole ball, whose partners are planes and balls.
struct Sector {
  int owner = 0;  ///< This and the partners are numbers of colliders.
  int first_probe = 0, probe_count = 0;
  int first_partner = 0, partner_count = 0;
  int first_slot = 0, slot_count = 0;  ///< For its contacts.
};

struct Contact {
  int owner = 0, partner = 0;
  double gap = 0;
  Vec3 normal;            ///< It points away from the partner.
  Vec3 arm, partner_arm;  ///< From each pivot to the point of contact.
  /// The impulse on the owner that the solver starts from, its present one, and the last change of that.
  Vec3 first_impulse, impulse, change;
  /// The relative velocity that a unit impulse along the normal causes, and a bound of it for one across.
  Vec3 normal_response;
  double tangent_response = 0;
};

/// What a slot remembers of its contact. It is made of doubles, as FreeBodies::memory is.
struct Grip {
  double partner_from_one = 0;  ///< 0 in an empty slot.
  Vec3 impulse;
};

struct FreeScene {
  const RigidBody* bodies = nullptr;
  BodyResponse* responses = nullptr;
  Owed* owed = nullptr;
  int body_count = 0;

  const Collider* colliders = nullptr;
  const Sector* sectors = nullptr;
  const Triple<float>* probes = nullptr;  ///< Points of the true surfaces, in their own frames.
  const int* partners = nullptr;
  int sector_count = 0;

  int* filled = nullptr;  ///< How many slots of each sector hold a contact.
  Contact* contacts = nullptr;
  Grip* grips = nullptr;
  int* listed = nullptr;  ///< The slots that hold a contact, in any order.
  unsigned long long* listed_count = nullptr;
};

/// The scene with the arrays of one step, which are as in MotionStep.
struct FreeStep : FreeScene {
  BodyFrame before;
  BodyState* after = nullptr;
  const LoadSum *predicted = nullptr, *actual = nullptr;
  const double* lattice_force = nullptr;

  [[nodiscard]] OSTRO_INLINE const BodyState& state_of(const Collider& collider) const {
    return collider.shape >= 0 ? after[collider.shape] : collider.resting;
  }
  [[nodiscard]] OSTRO_INLINE const DistanceTable& table_of(const Collider& collider) const {
    return collider.shape >= 0 ? before.shapes[collider.shape].distance : collider.table;
  }
};

}  // namespace ostro::dynamics
