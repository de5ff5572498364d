// How fast a case will flow, and what pressures that takes. All of it is in SI units, and none of it depends
// on the time step or the collision.
#pragma once

#include "core/units.hpp"
#include "setup/case.hpp"
#include "setup/estimate/scalar_estimate.hpp"

namespace ostro {

/// A duct's flow may be turbulent above the first, and is above the second.
inline constexpr double laminar_reynolds = 2300, turbulent_reynolds = 4000;

/// A flow that a force, a bulk velocity or a sliding wall keeps up along periodic axes.
struct PeriodicFlow {
  Vec3 direction;         ///< It has unit length, or is zero for any other flow.
  double mean_speed = 0;  ///< The bulk velocity, or else what the force adds to the walls' drag, m/s.
  double slowest_wall = 0, fastest_wall = 0;  ///< The walls' speeds along the direction, m/s.
  double acceleration = 0;                    ///< The force that the flow has or needs, m/s^2.
  double friction_velocity = 0;               ///< It is zero for a laminar flow, m/s.
  double depth = 0;                           ///< The half-height of a channel with the same laminar peak, m.
  double roughness = 0;                       ///< m
  double reynolds = 0;                        ///< On the hydraulic diameter.
  bool is_duct = false;       ///< Whether it has walls, but no obstacle or port that could trip it.
  bool needs_eddies = false;  ///< Whether it is such a duct, and turbulent.
};

struct MotionEstimate;  // See setup/motion/motion_estimate.hpp.

struct FlowEstimate {
  Hydrostatics hydrostatics;
  double reference_velocity = 0;  ///< m/s
  double reference_length = 0;    ///< m
  bool velocity_estimated = false, length_estimated = false;
  double reynolds = 0;
  double passage_reynolds = 0;  ///< The Reynolds number of a duct's narrowest passage, or else `reynolds`.

  double known_velocity = 0;  ///< The largest speed that the case prescribes, m/s.
  double peak_velocity = 0;   ///< The largest speed that the case prescribes or is expected to reach, m/s.
  double pressure_span = 0;   ///< The largest departure from the pressure level that the case prescribes, Pa.
  double expected_pressure = 0;  ///< The range of pressure that the prescribed inflow will need, Pa.
  double push = 0;  ///< The acceleration, by force or pressure difference, that drives the flow; m/s^2.

  double sound_path = 0;    ///< The distance that sound travels from inlet to outlet, m.
  double viscous_rate = 0;  ///< The rate at which friction alone would stop the flow between the ports, 1/s.
  double pulse_frequency = 0;  ///< The highest TimeCourse::frequency of the ports, 1/s.
  double start_time = 0;       ///< The latest TimeCourse::start_time of the ports, s.
  bool is_duct = false, is_driven_by_pressure = false;

  double passage_diameter = 0;  ///< The hydraulic diameter of a duct's narrowest passage, m, or else zero.
  double passage_speed = 0;     ///< The mean speed there, m/s.
  PeriodicFlow periodic;
  std::shared_ptr<const MotionEstimate> motion;  ///< It is null unless a body moves.

  // These are set only in a case with scalars.
  double forced_speed = 0;              ///< The typical speed that all but buoyancy would give, m/s.
  double flow_rate = 0;                 ///< What that carries through the ports, m^3/s.
  std::vector<ScalarEstimate> scalars;  ///< In the order of scalar_names().
  BuoyancyEstimate buoyancy;
  bool is_still = false;  ///< Whether nothing can move the fluid, so that the scalars only diffuse.

  [[nodiscard]] double reference_time() const { return reference_length / reference_velocity; }
};

/// Takes the velocity and the length from the case's `reference`, and estimates what that leaves out.
FlowEstimate estimate_flow(const Case& flow);

/// The slowest part of the estimate, which Case::survey keeps.
std::shared_ptr<const std::optional<Survey>> survey_case(const Case& flow);

}  // namespace ostro
