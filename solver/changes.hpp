// Changing a case's values between steps. A new value only rewrites the terms of the links that it drives.
// The links are sorted afresh only when a surface at rest starts to move or a wall comes to rest, since the
// kernels treat resting surfaces apart. A change that is refused leaves the flow as it was.
#pragma once

#include <optional>

#include "solver/level/level.hpp"

namespace ostro {

class Changes {
 public:
  /// `flow` is the case that the level reads.
  Changes(Case& flow, Level& level) : flow_(flow), level_(level) {}

  void set_face(int number, const Face& face);
  void set_opening(std::size_t number, const Opening& opening);
  void set_surface_motion(std::size_t body, Vec3 velocity, Vec3 spin);
  /// The flow that is read out goes with the force of the last step, so a new one waits for before_steps().
  void set_acceleration(const VectorExpression& acceleration);
  void set_bulk_velocity(Vec3 velocity);
  void before_steps();

 private:
  Case& flow_;
  Level& level_;
  std::optional<VectorExpression> next_acceleration_;
};

}  // namespace ostro
