// Turns what a case says of a free body into its masses, weight and springs, in a level's cells and steps.
#pragma once

#include "backend/dynamics/scene.hpp"
#include "solver/motion/level_shapes.hpp"

namespace ostro {

/// `index` is that of the body's shape among the level's.
dynamics::RigidBody rigid_body_of(const Case& whole, const Level& level, const LevelShape& shape, int index);

}  // namespace ostro
