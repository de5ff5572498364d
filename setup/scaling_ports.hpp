// A case's ports, faces and openings alike, each reduced to one value in time.
#pragma once

#include <functional>
#include <vector>

#include "core/units.hpp"
#include "setup/scaling.hpp"

namespace ostro {

/// It points into its case, but its value is its own copy.
struct Port {
  std::size_t side = 0;  ///< The face's number, or 6 plus the opening's.
  const Face* face = nullptr;
  const Opening* opening = nullptr;
  bool holds_pressure = false;
  bool varies = false;  ///< In time.
  double area = 0;      ///< Of the whole face or disc.
  /// The mean speed into the fluid, or the pressure's departure from that of still fluid, without the
  /// waveform.
  std::function<double(double)> plain_value;
  Waveform waveform;

  double operator()(double time) const { return plain_value(time) * waveform(time); }
  [[nodiscard]] bool has_flow_rate() const {
    return opening != nullptr && opening->type == OpeningType::flow_rate;
  }
};

std::vector<Port> ports_of(const Case& flow, const Units& units);

/// What a port does about sound. One that holds no pressure is fixed.
Outlets treatment_of(const Port& port, const Case& flow, const Scaling& scaling);

/// A quiet start absorbs for so many crossings of sound after the drive has set in, and then fades out. A
/// wave loses nine tenths in six.
inline constexpr double absorbing_crossings = 14, fading_crossings = 8;

/// The first four times at which a value turns back by more than `least`, or as many as there are.
std::vector<double> turning_times(const std::function<double(double)>& value, double least);

/// How a port's value goes in time. The length of the run plays no part.
struct Drive {
  double peak = 0;  ///< The value that lies farthest from zero.
  /// Of a pulse: its steepest slope over half its swing, which for a sine is the angular frequency. Else 0.
  double frequency = 0;
  double steepest = 0;      ///< Of a pulse, per second.
  double start_time = 0;    ///< When its ramp has ended, and unless it pulses, its value has settled.
  bool has_corner = false;  ///< Whether a pulse's slope jumps, which makes sound.
};

Drive follow_drive(const Domain& domain, const Port& port);

}  // namespace ostro
