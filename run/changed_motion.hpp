// Gives a body a new prescribed motion between steps, at speeds that the lattice can follow.
#pragma once

#include <array>

#include "io/case/live_job.hpp"
#include "solver/simulation.hpp"

namespace ostro {

class ChangedMotion {
 public:
  ChangedMotion(const Case& flow, std::size_t body);

  /// The body's present motion, for the caller to edit. The solver has it once it is handed back to
  /// set_motion.
  Motion& draft(const Simulation& solver);
  /// Throws Error (bad input) if the solver could not follow the draft. A change that is no constant is
  /// checked up to the time `until`, and at least for a thousand steps.
  void check(const Simulation& solver, const Change& change, double until) const;

 private:
  [[nodiscard]] double surface_speed(const BodyState& state) const;

  std::size_t number_;
  Body body_;                 ///< It has only the pivot and the motion.
  std::array<Vec3, 8> arms_;  ///< From the pivot to the corners of the body's bounds.
  double reach_ = 0;          ///< The length of the longest.
};

}  // namespace ostro
