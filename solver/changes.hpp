// Changing a case's values between steps. A new value only rewrites the terms of the links that it drives.
// The links are sorted afresh only when a surface at rest starts to move or a wall comes to rest, since the
// kernels treat resting surfaces apart. A change that is refused leaves the flow as it was.
#pragma once

#include <functional>
#include <optional>
#include <utility>

#include "solver/motion/moving_bodies.hpp"
#include "solver/refine/hierarchy.hpp"

namespace ostro {

class Changes {
 public:
  /// `flow` is the whole case. Each change reaches the levels' own cases too.
  Changes(Case& flow, Hierarchy& levels) : flow_(flow), levels_(levels) {}

  /// `reread` is called once a temperature, a heat flux, a species' value, a power or a modelled wall's
  /// motion has changed in the cases. If it throws, the old value is put back and it is called again.
  void watch_scalars(std::function<void()> reread) { reread_scalars_ = std::move(reread); }

  void set_face(int number, const Face& face);
  void set_opening(std::size_t number, const Opening& opening);
  void set_surface_motion(std::size_t body, Vec3 velocity, Vec3 spin);
  void set_motion(std::size_t body, const Motion& motion, MovingBodies* bodies);
  /// Takes the `scalars` and the `power` of `values`, and nothing else.
  void set_body_heat(std::size_t body, const Body& values);
  /// The flow that is read out goes with the force of the last step, so a new one waits for before_steps().
  void set_acceleration(const VectorExpression& acceleration);
  void set_bulk_velocity(Vec3 velocity);
  void before_steps();

 private:
  /// Calls visit(level, its case) for each.
  template <class Visit>
  void for_each_level(const Visit& visit) {
    for (int number = 0; number < levels_.size(); ++number) visit(levels_[number], levels_.flow_of(number));
  }

  Case& flow_;
  Hierarchy& levels_;
  std::optional<VectorExpression> next_acceleration_;
  std::function<void()> reread_scalars_ = [] {};
};

}  // namespace ostro
