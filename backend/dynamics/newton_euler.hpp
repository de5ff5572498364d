// The Newton-Euler equations of a free body about its pivot, by the leapfrog scheme:
//
//   x' = x + V,   (M + K) dV = predicted + external + contacts + owed,
//   owed' = K dV + actual - predicted + S (dV - the last step's dV).
//
// M is the body's mass matrix, and K tells how the flow's load depends on dV. Whatever K misses is handed
// over in the next step. The smoothing S keeps a light body from ringing from step to step.
#pragma once

#include "backend/dynamics/scene.hpp"

namespace ostro::dynamics {

OSTRO_INLINE Spatial load_of(const LoadSum& sum) { return {sum.force(), sum.torque()}; }
OSTRO_INLINE Spatial velocity_of(const BodyState& state) { return {state.velocity, state.spin}; }

/// Inverts M + K, with the implicit parts of the springs and dampers.
OSTRO_INLINE SpatialMatrix mobility_of(const RigidBody& body, const Rotation& rotation) {
  const MassMoments both = body.solid.plus(1, body.coupled);
  SpatialMatrix matrix;
  unroll<freedoms>([&]<int k>() OSTRO_LAMBDA {
    if (!body.is_free[k]) return;
    matrix.rows[k] = both.momentum(rotation, {unit_vector(k), unit_vector(k - 3)});
    matrix.rows[k][k] += body.damping[k] + body.spring_lead[k] * body.stiffness[k];
  });
  matrix.invert(body.is_free);
  return matrix;
}

/// Weight and buoyancy. A force that holds a bulk velocity stands for a gradient of pressure, and so acts on
/// the volume.
OSTRO_INLINE Spatial weight_of(const RigidBody& body, const Rotation& rotation, Vec3 lattice_force) {
  const Vec3 lattice_gravity = body.has_driving_force ? body.lattice_gravity : lattice_force;
  const Vec3 on_mass = body.gravity + lattice_gravity;
  const Vec3 on_volume = lattice_force - on_mass;
  return Spatial::of_force(rotation(body.center_of_mass), body.mass * on_mass) +
         Spatial::of_force(rotation(body.centroid), body.volume * on_volume);
}

/// The springs and dampers, if the body keeps its velocity. A spring about a single axis can be wound up.
OSTRO_INLINE Spatial restraint_of(const RigidBody& body, const BodyState& state) {
  const bool tumbles = int(body.is_free[3]) + int(body.is_free[4]) + int(body.is_free[5]) > 1;
  const bool needs_attitude = tumbles && dot(body.stiffness.angular, body.stiffness.angular) > 0;
  const Spatial stretch{state.position - body.anchor,
                        needs_attitude ? angle_of(state.rotation) : state.angle};
  const Spatial velocity = velocity_of(state);
  Spatial load;
  unroll<freedoms>([&]<int k>() OSTRO_LAMBDA {
    load[k] =
        -body.stiffness[k] * (stretch[k] + body.spring_lead[k] * velocity[k]) - body.damping[k] * velocity[k];
  });
  return load;
}

/// The centrifugal force and the gyroscopic torque.
OSTRO_INLINE Spatial inertial_load(const RigidBody& body, const Rotation& rotation, Vec3 spin) {
  const Spatial momentum = body.solid.momentum(rotation, {{}, spin});
  return {cross(momentum.linear, spin), cross(momentum.angular, spin)};
}

/// Finds the velocity that a body would get without contacts. The inertial load is that of the mean of the
/// old and the new spin, since with the old one a tumbling body would gain energy.
OSTRO_INLINE void respond_to_loads(const FreeStep& step, int index) {
  const RigidBody& body = step.bodies[index];
  const BodyState state = step.after[body.shape];
  const SpatialMatrix mobility = mobility_of(body, state.rotation);
  const Vec3 lattice_force{step.lattice_force[0], step.lattice_force[1], step.lattice_force[2]};
  const Spatial load = load_of(step.predicted[body.shape]) + step.owed[index].next_step +
                       weight_of(body, state.rotation, lattice_force) + restraint_of(body, state);
  Spatial change;
  for (int round = 0; round < 3; ++round)
    change = mobility * (load + inertial_load(body, state.rotation, state.spin + 0.5 * change.angular));
  step.responses[index] = {mobility, velocity_of(state) + change};
}

OSTRO_INLINE void take_velocity(const FreeStep& step, int index, const Spatial& velocity) {
  const RigidBody& body = step.bodies[index];
  BodyState& state = step.after[body.shape];
  const Spatial change = velocity - velocity_of(state),
                lent = body.smoothing.momentum(state.rotation, change);
  Owed& owed = step.owed[index];
  owed = {body.coupled.momentum(state.rotation, change) - load_of(step.predicted[body.shape]) + lent -
              owed.advanced,
          lent};
  state.velocity = velocity.linear;
  state.spin = velocity.angular;
}

struct MoveFreeBody {
  FreeStep step;

  OSTRO_INLINE void operator()(std::uint32_t index) const {
    const int shape = step.bodies[index].shape;
    BodyState state = step.before.states[shape];
    state.position += state.velocity;
    state.rotation = normalized(small_turn(state.spin) * state.rotation);
    state.angle += state.spin;
    step.after[shape] = state;
  }
};

struct SettleFreeBody {
  FreeStep step;

  OSTRO_INLINE void operator()(std::uint32_t index) const {
    Spatial& owed = step.owed[index].next_step;
    owed = owed + load_of(step.actual[step.bodies[index].shape]);
  }
};

}  // namespace ostro::dynamics
