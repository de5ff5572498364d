// Works out on the host what each free body of a level can hit, and which body of a pair feels for the other.
#pragma once

#include "backend/dynamics/scene.hpp"
#include "solver/motion/level_shapes.hpp"

namespace ostro {

/// The arrays are those of dynamics::FreeScene.
struct ContactPlan {
  std::vector<dynamics::Collider> colliders;
  std::vector<dynamics::Sector> sectors;
  std::vector<Triple<float>> probes;
  std::vector<int> partners;
  int slots = 0;
  std::vector<DeviceArray<std::byte>> tables;  ///< Those of the resting bodies, on the device.
};

ContactPlan plan_contacts(const Case& whole, const Level& level, std::span<const LevelShape> shapes,
                          std::span<const dynamics::RigidBody> bodies);

}  // namespace ostro
