#include "setup/scaling_ports.hpp"

#include <algorithm>
#include <numbers>

#include "setup/hydrostatics.hpp"
#include "setup/scaling_drivers.hpp"

namespace ostro {
namespace {

/// Gauss's rule of three points along each axis of the face.
double mean_over_face(const Domain& domain, int face, const Expression& value, double time) {
  const Vec3 center = center_of_face(domain, face);
  if (!value.uses_position()) return value(center, time);
  Int3 reach;
  for (int axis = 0; axis < domain.dimensions; ++axis) reach[axis] = axis == face / 2 ? 0 : 1;
  double mean = 0;
  for_each_cell({-reach, reach + Int3{1, 1, 1}}, [&](Int3 node) {
    Vec3 point = center;
    double weight = 1;
    for (int axis = 0; axis < 3; ++axis) {
      point[axis] += node[axis] * std::sqrt(0.15) * domain.cells[axis] * domain.spacing;
      if (reach[axis] != 0) weight *= node[axis] == 0 ? 4.0 / 9 : 5.0 / 18;
    }
    mean += weight * value(point, time);
  });
  return mean;
}

/// Evaluates a constant only once.
void set_value(Port& port, bool uses_time, std::function<double(double)> value) {
  port.varies = uses_time || !port.waveform.is_constant();
  port.plain_value = uses_time ? std::move(value) : [constant = value(0)](double) { return constant; };
}

void set_pressure(Port& port, const Expression& given, Vec3 center, const Units& units) {
  port.holds_pressure = true;
  set_value(port, given.uses_time(),
            [pressure = without_hydrostatic(given, center, units), center,
             level = units.pressure_level](double time) { return pressure(center, time) - level; });
}

Port face_port(const Case& flow, int number, const Units& units) {
  const Domain& domain = flow.domain;
  const Face& face = flow.faces[number];
  Port port{.side = std::size_t(number), .face = &face, .waveform = face.waveform};
  port.area = double(volume(domain.cells)) / domain.cells[number / 2] * units.area();
  const Expression& through = face.velocity[number / 2];
  if (holds_pressure(face)) {
    set_pressure(port, face.pressure, center_of_face(domain, number), units);
  } else {
    set_value(port, through.uses_time(), [domain, number, through](double time) {
      return (number % 2 == 0 ? 1 : -1) * mean_over_face(domain, number, through, time);
    });
  }
  return port;
}

Port opening_port(const Case& flow, std::size_t number, const Units& units) {
  const Opening& opening = flow.openings[number];
  Port port{.side = flow.faces.size() + number, .opening = &opening, .waveform = opening.waveform};
  port.area = (flow.domain.dimensions == 2 ? 2 : std::numbers::pi * opening.radius) * opening.radius;
  if (opening.type == OpeningType::pressure) {
    set_pressure(port, opening.pressure, opening.center, units);
  } else if (opening.type == OpeningType::flow_rate) {
    set_value(port, opening.flow_rate.uses_time(),
              [rate = opening.flow_rate, area = port.area](double time) { return rate({}, time) / area; });
  } else {
    set_value(port, std::ranges::any_of(opening.velocity, &Expression::uses_time),
              [velocity = opening.velocity, center = opening.center, normal = opening.normal](double time) {
                return dot(normal, evaluate(velocity, center, time));
              });
  }
  return port;
}

/// Slopes are taken over a lag, so that a step or a measured table's noise does not count as infinitely
/// steep.
void measure_pulse(const std::function<double(double)>& value, double from, double to, double lag,
                   Drive& drive) {
  constexpr int samples = 1000;
  double low = HUGE_VAL, high = -HUGE_VAL, slope_jump = 0;
  for (int sample = 0; sample <= samples; ++sample) {
    const double time = std::lerp(from, to, double(sample) / samples), now = value(time);
    low = std::min(low, now);
    high = std::max(high, now);
    drive.steepest = std::max(drive.steepest, std::abs(value(time + lag) - now) / lag);
    slope_jump =
        std::max(slope_jump, std::abs(value(time + lag / 2) - 2 * value(time + lag / 4) + now) * 4 / lag);
    if (std::abs(now) > std::abs(drive.peak)) drive.peak = now;
  }
  drive.has_corner = slope_jump > 0.6 * drive.steepest;
  if (high > low) drive.frequency = round_to_digits(2 * drive.steepest / (high - low), 2);
}

}  // namespace

std::vector<double> turning_times(const std::function<double(double)>& value, double least) {
  std::vector<double> times;
  double extreme = 0, extreme_time = -1, heading = 0;
  scan_times([&](double time) {
    const double now = value(time), change = now - extreme;
    if (std::abs(change) > least && extreme_time >= 0 && change * heading <= 0) {
      if (heading != 0) times.push_back(extreme_time);
      heading = change;
    }
    if (extreme_time < 0 || change * heading > 0) std::tie(extreme, extreme_time) = std::pair(now, time);
    return times.size() < 4;
  });
  return times;
}

std::vector<Port> ports_of(const Case& flow, const Units& units) {
  std::vector<Port> ports;
  for (int face = 0; face < 2 * flow.domain.dimensions; ++face) {
    if (holds_pressure(flow.faces[face]) || flow.faces[face].type == FaceType::velocity)
      ports.push_back(face_port(flow, face, units));
  }
  for (std::size_t opening = 0; opening < flow.openings.size(); ++opening)
    ports.push_back(opening_port(flow, opening, units));
  return ports;
}

Outlets treatment_of(const Port& port, const Case& flow, const Scaling& scaling) {
  const Outlets outlets = flow.numerics.outlets;
  // Where a pressure difference drives the flow, an outlet that yields would hold it back.
  if (!port.holds_pressure || (scaling.is_driven_by_pressure && outlets != Outlets::absorbing))
    return Outlets::fixed;
  if (port.face == nullptr || port.face->type != FaceType::outflow) return outlets;
  // In a duct or behind a steady wake only the start makes sound, and to go on yielding would hold the
  // profile back.
  const bool is_quiet = outlets == Outlets::quiet_start && (scaling.is_duct || !flow.bodies.empty());
  return is_quiet ? outlets : Outlets::absorbing;
}

Drive follow_drive(const Domain& domain, const Port& port) {
  if (!port.varies) return {port(0)};
  Port unramped = port;
  unramped.waveform.ramp = 0;
  Drive drive{.start_time = port.waveform.ramp};
  try {
    drive.peak = unramped(time_of_peak(domain, [&](double time) { return std::abs(unramped(time)); }));
    const double ripple = 0.02 * std::abs(drive.peak);
    const auto& table = port.waveform.table;
    const std::vector<double> turns = turning_times(unramped, ripple);
    if (turns.empty()) {
      scan_times([&](double time) {
        const bool is_rising = std::abs(unramped(time)) < std::abs(drive.peak) - ripple;
        if (is_rising) drive.start_time = std::max(port.waveform.ramp, round_to_digits(time, 2));
        return is_rising;
      });
    } else if (table.size() > 1) {
      const double from = table.front().first, to = table.back().first;
      measure_pulse(unramped, from, to, std::max((to - from) / 200, std::min(to - from, 4 * turns[0]) / 25),
                    drive);
    } else {
      const double interval =
          turns.size() > 1 ? (turns.back() - turns[0]) / double(turns.size() - 1) : turns[0];
      measure_pulse(unramped, std::max(turns[0] - interval, 0.0), turns.back() + interval, interval / 12,
                    drive);
    }
  } catch (const Error&) {  // A value need not exist beyond the run's end.
  }
  return drive;
}

}  // namespace ostro
