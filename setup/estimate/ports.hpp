// A case's ports, faces and openings alike, each reduced to one value in time.
#pragma once

#include <functional>
#include <vector>

#include "setup/boundary_view.hpp"
#include "setup/estimate/flow_estimate.hpp"

namespace ostro {

/// A face or an opening that fluid may cross. Its value is a copy, and outlives a change of the case.
struct Port {
  BoundaryView boundary;
  bool holds_pressure = false;
  bool varies = false;  ///< Whether its value changes in time.
  double area = 0;      ///< The area of the whole face or disc.
  /// The mean speed into the fluid, or the pressure's departure from that of still fluid, without the
  /// waveform.
  std::function<double(double)> plain_value;
  Waveform waveform;

  double operator()(double time) const { return plain_value(time) * waveform(time); }
  [[nodiscard]] bool has_flow_rate() const { return boundary.kind->prescribed == Prescribed::flow_rate; }
  [[nodiscard]] bool is_face() const { return boundary.opening == nullptr; }
  /// The axis that a face lies across.
  [[nodiscard]] int axis() const { return int(boundary.number / 2); }
};

/// A far field counts as an inlet if its stream enters, and else as a port that holds a pressure of 0.
Port port_of(const Case& flow, const BoundaryView& boundary, const Hydrostatics& still);
std::vector<Port> ports_of(const Case& flow, const Hydrostatics& still);

/// What a port does about sound. One that holds no pressure is fixed.
Outlets treatment_of(const Port& port, const Case& flow, const FlowEstimate& estimate);

/// A quiet start absorbs for so many crossings of sound after the drive has set in, and then fades out. A
/// wave loses nine tenths in six.
inline constexpr double absorbing_crossings = 14, fading_crossings = 8;

/// The first four times at which a value turns back by more than `least`, or as many as there are.
std::vector<double> turning_times(const std::function<double(double)>& value, double least);

/// How a port's value goes in time. The length of the run plays no part.
struct TimeCourse {
  double peak = 0;  ///< The value that lies farthest from zero.
  /// A pulse's steepest slope over half its swing, which for a sine is the angular frequency. It is 0 for a
  /// value that does not pulse.
  double frequency = 0;
  double steepest = 0;      ///< A pulse's steepest slope, per second.
  double start_time = 0;    ///< When its ramp has ended, and unless it pulses, its value has settled.
  bool has_corner = false;  ///< Whether a pulse's slope jumps, which makes sound.
};

TimeCourse time_course_of(const Domain& domain, const Port& port);

}  // namespace ostro
