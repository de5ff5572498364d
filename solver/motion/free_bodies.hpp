// Moves the free bodies of one level, on the device, and keeps them out of walls and other bodies.
#pragma once

#include <memory>

#include "solver/level/row_spans.hpp"
#include "solver/motion/level_shapes.hpp"

namespace ostro {

/// All that one step of a level is told of its moving bodies. Each array has an entry for each of the level's
/// shapes, and is in the device's memory.
struct MotionStep {
  BodyFrame before;            ///< At the step's start.
  BodyState* after = nullptr;  ///< At its end. The host has written those of prescribed motions.
  /// The load that the markers would take if the bodies kept their velocities, summed over the ranks.
  const LoadSum* predicted = nullptr;
  /// The whole load of the flow in this step, but for the hydrostatic pressure's, summed over the ranks.
  const LoadSum* actual = nullptr;
  const StepForce* force = nullptr;  ///< The acceleration that the lattice gives the fluid.
};

class FreeBodies {
 public:
  /// Every rank moves all of the bodies alike. At least one of the shapes must be free.
  FreeBodies(const Case& whole, const Level& level, std::span<const LevelShape> shapes);
  ~FreeBodies();

  // These only queue work, and are called in this order in each step.

  /// Writes the states at the step's end, with their final positions and the velocities that they had before.
  void move(const MotionStep& step) const;
  /// Gives them their new velocities, from the predicted loads and the contacts.
  void accelerate(const MotionStep& step) const;
  /// Books what the actual loads differ by, so that no momentum is lost.
  void settle(const MotionStep& step) const;

  /// All that it remembers from step to step besides the states. It is the same on all ranks.
  [[nodiscard]] std::vector<double> memory() const;
  void set_memory(std::span<const double> values);

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace ostro
