#include "setup/estimate/ports.hpp"

#include <algorithm>
#include <numbers>

#include "setup/estimate/hydrostatics.hpp"
#include "setup/estimate/prescribed.hpp"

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

Port prescribed_port(const Case& flow, const BoundaryView& boundary, const Hydrostatics& still) {
  const Domain& domain = flow.domain;
  const Opening* opening = boundary.opening;
  Port port{.boundary = boundary,
            .holds_pressure = boundary.kind->holds_pressure(),
            .waveform = *boundary.waveform};
  const int face = int(boundary.number);
  if (opening != nullptr) {
    port.area = (domain.dimensions == 2 ? 2 : std::numbers::pi * opening->radius) * opening->radius;
  } else {
    const double cell_area = domain.dimensions == 2 ? domain.spacing : domain.spacing * domain.spacing;
    port.area = double(volume(domain.cells)) / domain.cells[face / 2] * cell_area;
  }

  const Vec3 center = boundary.center, normal = boundary.normal;
  if (port.holds_pressure) {
    set_value(port, boundary.value[0].uses_time(),
              [pressure = without_hydrostatic(boundary.value[0], center, still), center,
               level = still.pressure_level](double time) { return pressure(center, time) - level; });
  } else if (port.has_flow_rate()) {
    set_value(port, boundary.value[0].uses_time(),
              [rate = boundary.value[0], area = port.area](double time) { return rate({}, time) / area; });
  } else if (opening != nullptr) {
    set_value(port, std::ranges::any_of(boundary.value, &Expression::uses_time),
              [velocity = opening->velocity, center, normal](double time) {
                return dot(normal, evaluate(velocity, center, time));
              });
  } else {
    const Expression& through = boundary.value[face / 2];
    set_value(port, through.uses_time(), [domain, face, normal, through](double time) {
      return normal[face / 2] * mean_over_face(domain, face, through, time);
    });
  }
  return port;
}

/// Slopes are taken over a lag, so that a step or a measured table's noise does not count as infinitely
/// steep.
void measure_pulse(const std::function<double(double)>& value, double from, double to, double lag,
                   TimeCourse& course) {
  constexpr int samples = 1000;
  double low = HUGE_VAL, high = -HUGE_VAL, slope_jump = 0;
  for (int sample = 0; sample <= samples; ++sample) {
    const double time = std::lerp(from, to, double(sample) / samples), now = value(time);
    low = std::min(low, now);
    high = std::max(high, now);
    course.steepest = std::max(course.steepest, std::abs(value(time + lag) - now) / lag);
    slope_jump =
        std::max(slope_jump, std::abs(value(time + lag / 2) - 2 * value(time + lag / 4) + now) * 4 / lag);
    if (std::abs(now) > std::abs(course.peak)) course.peak = now;
  }
  course.has_corner = slope_jump > 0.6 * course.steepest;
  if (high > low) course.frequency = round_to_digits(2 * course.steepest / (high - low), 2);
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

Port port_of(const Case& flow, const BoundaryView& boundary, const Hydrostatics& still) {
  Port port = prescribed_port(flow, boundary, still);
  if (!boundary.kind->is_far_field() || time_course_of(flow.domain, port).peak > 0) return port;
  port.holds_pressure = true;
  port.waveform = {};
  set_value(port, false, [](double) { return 0.0; });
  return port;
}

std::vector<Port> ports_of(const Case& flow, const Hydrostatics& still) {
  std::vector<Port> ports;
  for (const BoundaryView& boundary : boundaries_with(flow, &BoundaryKind::is_port))
    ports.push_back(port_of(flow, boundary, still));
  return ports;
}

Outlets treatment_of(const Port& port, const Case& flow, const FlowEstimate& estimate) {
  const Outlets outlets = flow.numerics.outlets;
  // Where a pressure difference drives the flow, an outlet that yields would hold it back.
  if (!port.boundary.kind->holds_pressure() ||
      (estimate.is_driven_by_pressure && outlets != Outlets::absorbing))
    return Outlets::fixed;
  if (!port.boundary.kind->is_outflow) return outlets;
  // In a duct or behind a steady wake only the start makes sound, and to go on yielding would hold the
  // profile back.
  const bool is_quiet = outlets == Outlets::quiet_start && (estimate.is_duct || !flow.bodies.empty());
  return is_quiet ? outlets : Outlets::absorbing;
}

TimeCourse time_course_of(const Domain& domain, const Port& port) {
  if (!port.varies) return {port(0)};
  Port unramped = port;
  unramped.waveform.ramp = 0;
  TimeCourse course{.start_time = port.waveform.ramp};
  try {
    course.peak = unramped(time_of_peak(domain, [&](double time) { return std::abs(unramped(time)); }));
    const double ripple = 0.02 * std::abs(course.peak);
    const auto& table = port.waveform.table;
    const std::vector<double> turns = turning_times(unramped, ripple);
    if (turns.empty()) {
      scan_times([&](double time) {
        const bool is_rising = std::abs(unramped(time)) < std::abs(course.peak) - ripple;
        if (is_rising) course.start_time = std::max(port.waveform.ramp, round_to_digits(time, 2));
        return is_rising;
      });
    } else if (table.size() > 1) {
      const double from = table.front().first, to = table.back().first;
      measure_pulse(unramped, from, to, std::max((to - from) / 200, std::min(to - from, 4 * turns[0]) / 25),
                    course);
    } else {
      const double interval =
          turns.size() > 1 ? (turns.back() - turns[0]) / double(turns.size() - 1) : turns[0];
      measure_pulse(unramped, std::max(turns[0] - interval, 0.0), turns.back() + interval, interval / 12,
                    course);
    }
  } catch (const Error&) {  // A value need not exist beyond the run's end.
  }
  return course;
}

}  // namespace ostro
