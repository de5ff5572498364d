// The results that only a body which moves or spins has, in SI units.
#pragma once

#include <optional>
#include <string>

#include "core/pose.hpp"
#include "statistics/batches.hpp"

namespace ostro {

struct SwingStatistics : SignalStatistics {
  double amplitude = 0;
  double frequency = 0;  ///< It is zero for a signal that does not oscillate.
};

struct MotionStatistics {
  Triple<SwingStatistics> position, velocity, angle, spin;
  double cd_amplitude = 0, cl_amplitude = 0;
  Vec3 force_amplitude;
};

/// Those of Morison's equation, for a body that is shaken in still fluid.
struct MorisonCoefficients {
  SignalStatistics drag, inertia;
  double keulegan_carpenter = 0;
};

struct MotionSummary {
  BodyState state;
  double peak_speed = 0, peak_speed_time = 0;
  std::optional<MorisonCoefficients> morison;
};

/// A body with a steady spin.
struct Rotor {
  Vec3 axis;  ///< The direction of the spin, of unit length.
  double diameter = 0;
  double power_scale = 0;   ///< rho N^3 D^5, and in 2D rho N^3 D^4.
  bool has_thrust = false;  ///< It has none in 2D.

  [[nodiscard]] SignalStatistics power_number(const SignalStatistics& power) const {
    return scaled(1 / power_scale, power);
  }
  [[nodiscard]] SignalStatistics thrust(const Triple<SignalStatistics>& force) const {
    return along(axis, force);
  }
};

struct DepartureSummary {
  std::string body;
  std::string face;  ///< It is empty if a free body left the level on which it started.
  double time = 0;
  Vec3 position;
  std::string message;
};

}  // namespace ostro
