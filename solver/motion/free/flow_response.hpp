// How the load on a free body answers to a change of its velocity. docs/internals/free-bodies.md explains why
// a step must know that.
#pragma once

#include "backend/dynamics/scene.hpp"
#include "solver/motion/level_shapes.hpp"

namespace ostro {

/// The greatest ratio of one mass to another over the body's free motions.
double greatest_mass_ratio(const dynamics::RigidBody& body, const dynamics::MassMoments& over,
                           const dynamics::MassMoments& under);

/// Sets the body's coupled mass, its smoothing and its springs' leads from its other members, and adds any
/// ballast. `displaced` is the fluid that fills its shape.
void couple_to_flow(dynamics::RigidBody& body, const LevelShape& shape,
                    const dynamics::MassMoments& displaced, const Level& level);

}  // namespace ostro
