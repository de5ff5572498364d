// Turns what a case says of a free body into its masses, weight and springs, in a level's cells and steps.
#pragma once

#include "backend/dynamics/scene.hpp"
#include "solver/motion/level_shapes.hpp"

namespace ostro {

/// Whether the body is free, and in some motion hardly has more inertia than the fluid that it displaces.
bool is_light_body(const Case& whole, const Level& level, const Body& body);

/// `index` is that of the body's shape among the level's.
dynamics::RigidBody rigid_body_of(const Case& whole, const Level& level, const LevelShape& shape, int index);

}  // namespace ostro
