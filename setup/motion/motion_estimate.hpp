// How fast the moving bodies will go, and what that asks of the fluid. All is in SI units. As for the other
// drives, the length of the run plays no part: a path counts until it leaves the domain.
#pragma once

#include <optional>
#include <vector>

#include "setup/estimate/flow_estimate.hpp"

namespace ostro {

struct MotionFigures {
  std::size_t body = 0;  ///< Its number in Case::bodies.

  // These are peaks, and relative to the grid.
  double travel_speed = 0;    ///< Of the pivot.
  double surface_speed = 0;   ///< Of the surface's fastest point.
  double crossing_speed = 0;  ///< See BodyOutline::crossing_speed.
  double acceleration = 0;    ///< Of the surface. An impulsive start does not count.

  /// The velocity of a body that keeps its way, as a towed or a falling one does. It is zero for any other.
  Vec3 drift;
  /// The spin of a rotor, which goes on turning. It is zero for any other body.
  Vec3 spin;
  int axis = 0;  ///< The axis along which it mostly travels.

  double length = 0;    ///< A rotor's diameter, or else the body's usual size.
  double reynolds = 0;  ///< On that length, and the speed of the surface through the fluid.

  /// One turn or one cycle of a prescribed motion.
  std::optional<double> period;
  /// That of a free body's softest spring, with the added mass of the fluid.
  std::optional<double> natural_period;
  double frequency = 0;  ///< As TimeCourse::frequency, for a body that swings to and fro.

  double blockage = 0;   ///< The share of its passage's section that a travelling body fills.
  double gap_speed = 0;  ///< Of the fluid that it drives aside, or through the ports.
  double pressure = 0;   ///< The range of pressure that its weight, its acceleration or its pushing raises.

  /// The displacements that a free body's pivot is likely to reach. They may be infinite.
  Box range;

  [[nodiscard]] bool is_rotor() const { return spin != Vec3{}; }
  [[nodiscard]] bool is_turbulent() const { return reynolds > laminar_reynolds; }
  /// The speed on which its coefficients are based in still fluid.
  [[nodiscard]] double typical_speed() const { return drift != Vec3{} ? norm(drift) : surface_speed; }
};

struct MotionEstimate {
  std::vector<MotionFigures> bodies;  ///< One for each body that moves.
  std::size_t leader = 0;             ///< The one among them that stirs the fluid most.
  bool sets_reference = false;        ///< Whether the leader's speed is the flow's typical one.
  /// Whether a rotor keeps a vessel in full turbulence, which then reaches all of its walls.
  bool stirs_turbulence = false;

  [[nodiscard]] const MotionFigures& leading() const { return bodies[leader]; }
  /// The body must move.
  [[nodiscard]] const MotionFigures& of_body(std::size_t body) const {
    return *std::ranges::lower_bound(bodies, body, {}, &MotionFigures::body);
  }
};

/// `flow_speed` is the typical speed of the fluid if no body moved. Some body must move.
MotionEstimate estimate_motion(const Case& flow, double flow_speed);

/// The velocity of a uniform stream that an inlet, a bulk velocity or the start gives. It is zero if there is
/// none.
Vec3 uniform_stream(const Case& flow);

}  // namespace ostro
