#include "setup/motion/motion_estimate.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "geometry/box_tree.hpp"
#include "geometry/placement.hpp"
#include "setup/estimate/passage.hpp"
#include "setup/estimate/ports.hpp"
#include "setup/estimate/prescribed.hpp"
#include "setup/estimate/reference_length.hpp"
#include "setup/motion/free_figures.hpp"
#include "setup/motion/outline.hpp"
#include "setup/motion/path_figures.hpp"

namespace ostro {
namespace {

/// A stirred vessel is turbulent throughout from N D^2 / nu = 10,000. This is on the tip speed.
constexpr double fully_stirred_reynolds = 1e4 * std::numbers::pi;
/// The fluid that a body stirs goes at about this share of the body's speed.
constexpr double stirred_share = 0.3;
/// A body that fills more of its passage is a piston.
constexpr double piston_blockage = 0.9;

/// The section across an axis of the domain, or of a vessel in it.
double passage_section(const Case& flow, int axis) {
  const Domain& domain = flow.domain;
  double section =
      double(volume(domain.cells)) / domain.cells[axis] * std::pow(domain.spacing, domain.dimensions - 1);
  for (const Body& vessel : flow.bodies) {
    if (!vessel.fluid_inside || vessel.is_image()) continue;
    // The walls of a pipe cast no shadow along it.
    const Body box{.shape = bounds_of(vessel.shape, domain)};
    const bool is_mesh = std::holds_alternative<Mesh>(vessel.shape);
    const double rounding = is_mesh && domain.dimensions == 3 ? std::numbers::pi / 4 : 1;
    section = std::min(section, rounding * rough_shadow(is_mesh ? box : vessel, domain, axis));
  }
  return section;
}

/// A piston drives all that it displaces through the ports, and speeds up the whole column before it.
void take_piston(const Case& flow, double shadow, MotionFigures& figures) {
  const int axis = figures.axis;
  double outlet = 0;
  bool has_end_face = false;
  for (const Port& port : ports_of(flow, hydrostatics_of(flow))) {
    outlet += port.holds_pressure ? port.area : 0;
    has_end_face = has_end_face || (port.holds_pressure && port.is_face() && port.axis() == axis);
  }
  if (has_end_face) outlet = std::min(outlet, narrowest_section(flow, axis));
  const double area = outlet > 0 ? std::min(outlet, shadow) : shadow,
               mean = figures.travel_speed * shadow / area;
  const bool is_flat = flow.domain.dimensions == 2;
  const double diameter = is_flat ? area : std::sqrt(4 * area / std::numbers::pi);
  const double column = flow.domain.cells[axis] * flow.domain.spacing;
  const double friction = (is_flat ? 12 : 32) * flow.viscosity * mean / (diameter * diameter);
  // A nozzle takes up a part of the length only.
  const double narrow_column = area < piston_blockage * shadow ? column / 4 : column;
  figures.gap_speed = (is_flat ? 1.5 : 2) * mean;
  figures.pressure += flow.density * (figures.acceleration * std::max(column, narrow_column * shadow / area) +
                                      friction * narrow_column + mean * mean / 2);
}

void take_displaced_fluid(const Case& flow, MotionFigures& figures) {
  const Body& body = flow.bodies[figures.body];
  const Box bounds = bounds_of(body.shape, flow.domain);
  if (body.fluid_inside) {
    // A vessel speeds up all that it holds, unless it only turns.
    figures.blockage = figures.travel_speed > 0 ? 1 : 0;
    figures.pressure += flow.density * figures.blockage * figures.acceleration *
                        std::min(longest_side(bounds), longest_side(flow.domain));
    return;
  }
  if (figures.travel_speed > 0) {
    const double shadow = rough_shadow(body, flow.domain, figures.axis);
    figures.blockage = std::min(shadow / passage_section(flow, figures.axis), 1.0);
    if (figures.blockage > piston_blockage) return take_piston(flow, shadow, figures);
    figures.gap_speed = figures.travel_speed * figures.blockage / (1 - figures.blockage);
  }
  figures.pressure += flow.density * figures.acceleration * figures.length / (2 * (1 - figures.blockage));
}

void complete_figures(const Case& flow, double flow_speed, MotionFigures& figures) {
  const Body& body = flow.bodies[figures.body];
  figures.length = size_of_body(body, flow);
  if (figures.is_rotor())
    figures.length = round_to_digits(swept_diameter(body, flow.domain, figures.spin), 4);
  // A flap or a pendulum in still fluid meets it with its whole length.
  if (!figures.is_rotor() && flow_speed == 0 && figures.crossing_speed > 2 * figures.travel_speed)
    figures.length = std::max(figures.length, round_to_digits(BodyOutline(body, flow.domain).reach(), 2));
  if (!(figures.length > 0)) figures.length = longest_side(bounds_of(body.shape, flow.domain));
  take_displaced_fluid(flow, figures);
  for (double* value : {&figures.travel_speed, &figures.surface_speed, &figures.crossing_speed})
    *value = round_to_digits(*value, 4);
  for (double* value : {&figures.gap_speed, &figures.pressure}) *value = round_to_digits(*value, 2);
  figures.reynolds =
      round_to_digits(std::max(figures.surface_speed, flow_speed) * figures.length / flow.viscosity, 3);
}

}  // namespace

Vec3 uniform_stream(const Case& flow) {
  if (flow.bulk_velocity) return *flow.bulk_velocity;
  const auto is_uniform = [](const VectorExpression& velocity) {
    return std::ranges::all_of(velocity, &Expression::is_constant);
  };
  for (const Face& face : flow.faces) {
    if (face.kind().brings_flow() && face.moves())
      return is_uniform(face.velocity) ? evaluate(face.velocity, {}) : Vec3{};
  }
  return is_uniform(flow.initial_velocity) ? evaluate(flow.initial_velocity, {}) : Vec3{};
}

MotionEstimate estimate_motion(const Case& flow, double flow_speed) {
  MotionEstimate estimate;
  double stirred = 0;
  for (std::size_t number = 0; number < flow.bodies.size(); ++number) {
    const Body& body = flow.bodies[number];
    if (!body.moves()) continue;
    MotionFigures& figures =
        estimate.bodies.emplace_back(body.is_free() ? MotionFigures{} : path_figures(body, flow.domain));
    figures.body = number;
    // A program will give it its motion later, and `reference` is all that tells how fast that is.
    if (!body.is_free() && figures.surface_speed == 0 && flow_speed == 0)
      figures.surface_speed = figures.crossing_speed = flow.reference.velocity.value_or(0);
    stirred = std::max(stirred, (body.fluid_inside ? 1 : stirred_share) * figures.surface_speed);
  }
  const Vec3 stream = uniform_stream(flow);
  const Surroundings around{.stream = stirred > flow_speed ? Vec3{} : stream,
                            .speed = std::max(flow_speed, stirred),
                            .is_crowded = estimate.bodies.size() > 1};
  for (MotionFigures& figures : estimate.bodies) {
    if (flow.bodies[figures.body].is_free()) figures = free_figures(flow, figures.body, around);
    complete_figures(flow, flow_speed, figures);
  }
  const auto stirring = [&](const MotionFigures& figures) { return figures.surface_speed * figures.length; };
  estimate.leader =
      std::size_t(std::ranges::max_element(estimate.bodies, {}, stirring) - estimate.bodies.begin());
  const MotionFigures& leader = estimate.leading();
  estimate.stirs_turbulence = leader.is_rotor() && leader.drift == Vec3{} && stream == Vec3{} &&
                              is_duct(flow) &&
                              leader.surface_speed * leader.length > fully_stirred_reynolds * flow.viscosity;
  return estimate;
}

}  // namespace ostro
