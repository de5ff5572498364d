#include "setup/estimate/prescribed.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <limits>
#include <numbers>

#include "geometry/placement.hpp"
#include "setup/estimate/flow_estimate.hpp"
#include "setup/estimate/hydrostatics.hpp"
#include "setup/estimate/sample_points.hpp"

namespace ostro {
namespace {

using Magnitude = std::function<double(Vec3 position, double time)>;

struct Peak {
  double value = 0;
  double mean = 0;  ///< The mean over the part of the region where it is not zero, at the time of the peak.
  Vec3 position;
};

/// The waveform's ramp only delays the peak, and its table's peak is known, so neither needs sampling.
double table_peak(const Waveform& waveform) {
  double peak = waveform.table.empty() ? 1 : 0;
  for (const auto& row : waveform.table) peak = std::max(peak, std::abs(row.second));
  return peak;
}

struct Variation {
  bool in_space = false, in_time = false;
};

Variation variation_of(std::span<const Expression> components) {
  return {std::ranges::any_of(components, &Expression::uses_position),
          std::ranges::any_of(components, &Expression::uses_time)};
}

Peak find_peak(const Domain& domain, const Box& region, Variation varies, const Magnitude& magnitude,
               const Waveform& waveform = {}) {
  varies.in_time = varies.in_time || waveform.scale.uses_time();
  const auto scaled = [&](Vec3 point, double time) {
    return magnitude(point, time) * std::abs(waveform.scale({}, time));
  };
  double time = 0;
  if (varies.in_time) {
    const std::vector<Vec3> few = midpoints_in(region, varies.in_space ? 3 : 1);
    time = time_of_peak(domain, [&](double t) {
      double largest = 0;
      for (const Vec3 point : few) largest = std::max(largest, scaled(point, t));
      return largest;
    });
  }
  const bool is_volume =
      region.max.x > region.min.x && region.max.y > region.min.y && region.max.z > region.min.z;
  const std::vector<Vec3> points = midpoints_in(region, !varies.in_space ? 1 : is_volume ? 25 : 65);
  Peak peak{.position = points[0]};
  const double factor = table_peak(waveform);
  int covered = 0;
  for (const Vec3 point : points) {
    const double value = factor * scaled(point, time);
    peak.mean += value / double(points.size());
    covered += value > 0 ? 1 : 0;
    if (value > peak.value) peak = {value, peak.mean, point};
  }
  if (covered > 0) peak.mean *= double(points.size()) / covered;
  if (varies.in_space || varies.in_time) {
    peak.value = round_to_digits(peak.value, 3);
    peak.mean = round_to_digits(peak.mean, 3);
  }
  return peak;
}

Peak peak_speed(const Domain& domain, const Box& region, const VectorExpression& vector,
                const Waveform& waveform = {}) {
  const auto speed = [&](Vec3 point, double time) { return norm(evaluate(vector, point, time)); };
  return find_peak(domain, region, variation_of(vector), speed, waveform);
}

double peak_departure(const Domain& domain, const Box& region, const Expression& scalar, double level,
                      const Waveform& waveform = {}) {
  const auto departure = [&](Vec3 point, double time) { return std::abs(scalar(point, time) - level); };
  return find_peak(domain, region, variation_of({&scalar, 1}), departure, waveform).value;
}

double surface_speed(const Body& body, const Domain& domain) {
  if (body.spin == Vec3{}) return norm(body.velocity);
  const Box box = bounds_of(body.shape, domain);
  const Vec3 axis = body.spin / norm(body.spin);
  const auto distance = [&](Vec3 point) { return norm(cross(axis, point - body.center)); };
  double arm = 0;
  if (const auto* sphere = std::get_if<Sphere>(&body.shape)) {
    arm = distance(sphere->center) + sphere->radius;
  } else if (const auto* rod = std::get_if<Cylinder>(&body.shape)) {
    arm = std::max(distance(rod->from), distance(rod->to)) + rod->radius;
  } else {
    for (int k = 0; k < 3; ++k) {
      for (const double side : {box.min[k], box.max[k]}) {
        Vec3 point = 0.5 * (box.min + box.max);
        point[k] = side;
        arm = std::max(arm, distance(point));
      }
    }
  }
  return norm(body.velocity) + norm(body.spin) * arm;
}

/// A face or an opening that holds a pressure.
struct PressurePort {
  Box region;
  Expression pressure;
  const Waveform* waveform;

  [[nodiscard]] Vec3 center() const { return 0.5 * (region.min + region.max); }
  [[nodiscard]] bool is_scaled() const {
    return !waveform->table.empty() || waveform->scale.uses_time() || waveform->scale() != 1;
  }
  [[nodiscard]] double departure(double level, double time) const {
    return (pressure(center(), time) - level) * (*waveform)(time);
  }
};

std::vector<PressurePort> pressure_ports(const Case& flow, const Hydrostatics& still) {
  std::vector<PressurePort> ports;
  for (const BoundaryView& port : boundaries_with(flow, &BoundaryKind::holds_pressure)) {
    ports.push_back(
        {port.opening != nullptr ? Box{port.center, port.center} : box_of_face(flow.domain, int(port.number)),
         without_hydrostatic(port.value[0], port.center, still), port.waveform});
  }
  for (const BoundaryView& far : boundaries_with(flow, &BoundaryKind::is_far_field)) {
    ports.push_back({box_of_face(flow.domain, int(far.number)), 0, far.waveform});
  }
  return ports;
}

/// The acceleration's strongest value and its largest time integral over its first two cycles.
Push follow_push(const Domain& domain, const std::function<Vec3(double)>& acceleration) {
  const Vec3 strongest =
      acceleration(time_of_peak(domain, [&](double time) { return norm(acceleration(time)); }));
  Push push{.acceleration = norm(strongest)};
  for (int axis = 1; axis < 3; ++axis) {
    if (std::abs(strongest[axis]) > std::abs(strongest[push.axis])) push.axis = axis;
  }
  Vec3 impulse;
  Vec3 last;
  double last_time = 0;
  int reversals = 0;
  scan_times([&](double time) {
    const Vec3 now = acceleration(time);
    impulse += 0.5 * (time - last_time) * (now + last);
    push.impulse = std::max(push.impulse, norm(impulse));
    reversals += int(dot(now, last) < 0);
    last = now;
    last_time = time;
    return reversals < 4;
  });
  if (reversals < 4) push.impulse = std::numeric_limits<double>::infinity();
  return push;
}

/// Whether fluid can pass along the axis, or a force along it only builds up pressure.
bool is_open_axis(const Case& flow, int axis) {
  const std::size_t low = 2 * std::size_t(axis);
  return flow.domain.periodic[axis] ||
         (flow.faces[low].kind().is_open() && flow.faces[low + 1].kind().is_open()) ||
         flow.openings.size() > 1;
}

/// The mean speed over the disc, at its peak in time. It is zero for an opening that holds a pressure.
double mean_speed(const Opening& opening, const Domain& domain) {
  if (opening.kind().holds_pressure()) return 0;
  const Box point{opening.center, opening.center};
  const double area = (domain.dimensions == 2 ? 2 : std::numbers::pi * opening.radius) * opening.radius;
  return opening.kind().prescribed == Prescribed::velocity
             ? peak_speed(domain, point, opening.velocity, opening.waveform).value
             : peak_departure(domain, point, opening.flow_rate, 0, opening.waveform) / area;
}

double choose_pressure_level(const Case& flow, Hydrostatics still) {
  if (any_boundary(flow, &BoundaryKind::is_far_field)) return 0;
  // A steady outlet is best, then one that only ramps or varies along itself, then the initial field.
  std::optional<std::pair<int, double>> best;
  for (const PressurePort& port : pressure_ports(flow, still)) {
    if (port.is_scaled()) continue;
    const int unsteadiness = port.pressure.uses_time() ? 2 : port.waveform->ramp > 0 ? 1 : 0;
    const std::pair candidate{unsteadiness, port.pressure(port.center())};
    best = std::min(best.value_or(candidate), candidate);
  }
  if (best && (best->first == 0 || !flow.initial_pressure)) return best->second;
  if (!flow.initial_pressure) return 0;
  const Expression initial = initial_lattice_pressure(flow, still);
  if (initial.is_constant()) return initial();

  const std::vector<Vec3> points = midpoints_in(box_of_domain(flow.domain), 15);
  double mean = 0;
  for (const Vec3 point : points) mean += initial(point) / double(points.size());
  still.pressure_level = mean;
  const double span = initial_pressure_span(flow, still);
  if (!std::isnormal(span)) return mean;
  const double step = std::pow(10.0, std::floor(std::log10(span)));
  return std::round(mean / step) * step + 0.0;
}

}  // namespace

double round_to_digits(double value, int digits) {
  if (!std::isnormal(value) || std::abs(std::log10(std::abs(value))) > 200) return value;
  const double exponent = digits - 1 - std::floor(std::log10(std::abs(value)));
  const double power = std::pow(10.0, std::abs(exponent));
  return exponent >= 0 ? std::round(value * power) / power : std::round(value / power) * power;
}

double rounded_down_to_two_digits(double value) {
  const double unit = std::pow(10.0, std::floor(std::log10(1.001 * value)) - 1);
  return round_to_digits(unit * std::floor(1.001 * value / unit), 2);
}

void scan_times(const std::function<bool(double)>& visit) {
  constexpr int samples = 1860;
  for (int sample = 0; sample <= samples; ++sample) {
    try {
      if (!visit(sample == 0 ? 0 : 1e-9 * std::pow(1.02, sample))) return;
    } catch (const Error&) {
      if (sample > 0) return;
    }
  }
}

double time_of_peak(const Domain& domain, const std::function<double(double)>& magnitude) {
  const double path = 20 * norm(box_of_domain(domain).max - domain.origin);
  double largest = 0;
  double largest_in_a_day = 0;
  double when = 0;
  std::optional<double> when_crossed;
  scan_times([&](double time) {
    if (const double value = magnitude(time); value > largest) {
      largest = value;
      when = time;
    }
    if (!when_crossed && largest * time >= path) when_crossed = when;
    if (time < 86400) largest_in_a_day = largest;
    return true;
  });
  return largest > 1.2 * largest_in_a_day ? when_crossed.value_or(when) : when;
}

double longest_side(const Domain& domain) {
  return domain.spacing * std::max({domain.cells.x, domain.cells.y, domain.cells.z});
}

bool is_duct(const Case& flow) {
  if (!flow.openings.empty() || !std::ranges::all_of(flow.bodies, &Body::is_obstacle)) return true;
  for (std::size_t low = 0; low < 2 * std::size_t(flow.domain.dimensions); low += 2) {
    if (flow.faces[low].kind().is_wall() && flow.faces[low + 1].kind().is_wall()) return true;
  }
  return false;
}

PrescribedSpeeds prescribed_speeds(const Case& flow) {
  const Domain& domain = flow.domain;
  PrescribedSpeeds speeds{.peak = peak_speed(domain, box_of_domain(domain), flow.initial_velocity).value};
  for (int face = 0; face < 2 * domain.dimensions; ++face) {
    const Face& side = flow.faces[face];
    if (side.kind().prescribed != Prescribed::velocity) continue;
    const Peak peak = peak_speed(domain, box_of_face(domain, face), side.velocity, side.waveform);
    speeds.peak = std::max(speeds.peak, peak.value);
    if (side.kind().brings_flow()) speeds.typical = std::max(speeds.typical, peak.mean);
  }
  for (const Opening& opening : flow.openings) {
    const double mean = mean_speed(opening, domain);
    speeds.typical = std::max(speeds.typical, mean);
    // Whatever its profile, a laminar flow from an opening develops into Poiseuille's. A turbulent one is
    // blunt.
    const bool is_blunt = opening.profile == Profile::uniform &&
                          mean * 2 * opening.radius > turbulent_reynolds * flow.viscosity;
    speeds.peak = std::max(speeds.peak, mean * (domain.dimensions == 2 || is_blunt ? 1.5 : 2));
  }
  if (flow.bulk_velocity) {
    speeds.typical = std::max(speeds.typical, norm(*flow.bulk_velocity));
    speeds.peak = std::max(speeds.peak, speeds.typical);
  }
  for (const Body& body : flow.bodies) speeds.peak = std::max(speeds.peak, surface_speed(body, domain));
  if (speeds.typical == 0) speeds.typical = speeds.peak;
  return speeds;
}

Hydrostatics hydrostatics_of(const Case& flow) {
  Hydrostatics still = balance_gravity(flow);
  still.pressure_level = choose_pressure_level(flow, still);
  return still;
}

double initial_pressure_span(const Case& flow, const Hydrostatics& still) {
  return peak_departure(flow.domain, box_of_domain(flow.domain), initial_lattice_pressure(flow, still),
                        still.pressure_level);
}

double prescribed_pressure_span(const Case& flow, const Hydrostatics& still) {
  double span = 0;
  for (const PressurePort& port : pressure_ports(flow, still)) {
    span = std::max(
        span, peak_departure(flow.domain, port.region, port.pressure, still.pressure_level, *port.waveform));
  }
  const VectorExpression force = unbalanced_acceleration(flow.acceleration, still);
  for (int axis = 0; axis < flow.domain.dimensions; ++axis) {
    if (is_open_axis(flow, axis)) continue;
    const double weight = peak_departure(flow.domain, box_of_domain(flow.domain), force[axis], 0);
    span = std::max(span, flow.density * weight * flow.domain.cells[axis] * flow.domain.spacing);
  }
  return span;
}

Push strongest_push(const Case& flow, const Hydrostatics& still) {
  const double level = still.pressure_level;
  VectorExpression force = unbalanced_acceleration(flow.acceleration, still);
  if (!variation_of(force).in_space) {
    for (int axis = 0; axis < 3; ++axis) {
      if (!is_open_axis(flow, axis)) force[axis] = 0;
    }
  }
  const Vec3 place = peak_speed(flow.domain, box_of_domain(flow.domain), force).position;
  Push strongest = follow_push(flow.domain, [&](double time) { return evaluate(force, place, time); });

  // Each port is paired with the first and the last, which keeps the work linear in their number.
  const std::vector<PressurePort> ports = pressure_ports(flow, still);
  for (std::size_t pair = 0; pair < 2 * ports.size(); ++pair) {
    const PressurePort& from = ports[pair / 2];
    const PressurePort& to = pair % 2 == 0 ? ports.front() : ports.back();
    const Vec3 path = to.center() - from.center();
    if (norm(path) < flow.domain.spacing / 2) continue;
    Push push = follow_push(flow.domain, [&](double time) {
      return (from.departure(level, time) - to.departure(level, time)) / (flow.density * dot(path, path)) *
             path;
    });
    push.is_between_ports = true;
    push.distance = norm(path);
    // Pressures that balance the fluid's weight leave this much push by rounding.
    const double rounding = 1e-9 * norm(still.gravity);
    if (push.acceleration > std::max(strongest.acceleration, rounding)) strongest = push;
  }
  return strongest;
}

}  // namespace ostro
