#include "run/results/coefficients.hpp"

#include <algorithm>
#include <cmath>

#include "geometry/frontal_area.hpp"
#include "geometry/placement.hpp"
#include "setup/boundary_view.hpp"
#include "setup/estimate/reference_length.hpp"
#include "setup/levels/spacings.hpp"

namespace ostro {
namespace {

/// In 2D the reference area is the reference length. A body that a face cuts gets only the share of it that
/// lies in the domain, as its frontal area does in 3D.
double length_in_domain(const Body& body, const Case& flow, double length) {
  const int across = std::abs(flow.reference.drag_direction.x) > 0.7 ? 1 : 0;
  if (!std::holds_alternative<Sphere>(body.shape) || flow.domain.periodic[across])
    return is_mirrored(body, flow, across) ? length / 2 : length;
  const Box circle = bounds_of(body.shape, flow.domain), box = bounds_of(Voxels{}, flow.domain);
  const double beyond = std::max(box.min[across] - circle.min[across], 0.0) +
                        std::max(circle.max[across] - box.max[across], 0.0);
  return length * (1 - beyond / (circle.max[across] - circle.min[across]));
}

double reference_area(const Simulation& simulation, std::size_t number) {
  const Case& flow = simulation.flow();
  const Body& body = flow.bodies[number];
  if (flow.reference.area) return *flow.reference.area;
  if (flow.domain.dimensions == 2) return length_in_domain(body, flow, simulation.scaling().reference_length);
  const Vec3 stream = flow.reference.drag_direction;
  if (std::abs(stream.x) == 1 || !body.is_obstacle()) return simulation.body_measures()[number].frontal_area;
  return shadow_of(flow, number, stream);
}

}  // namespace

double shadow_of(const Case& flow, std::size_t body, Vec3 direction) {
  const Body& own = flow.bodies[body];
  const Domain domain =
      halved(flow.domain, halvings_for(flow.domain.spacing, spacings_at_body(flow, body).finest));
  const double cells = frontal_area(own.shape, *make_grid_shape(own, domain, {}), domain, direction);
  // Rounding leaves a trace of shadow behind a wall that lies along the stream.
  return cells > 1e-6 ? cells * domain.spacing * (domain.dimensions == 3 ? domain.spacing : 1) : 0;
}

std::vector<ForceScale> force_scales(const Simulation& simulation) {
  const Case& flow = simulation.flow();
  const Scaling& scaling = simulation.scaling();
  const double dynamic_pressure = flow.density * scaling.reference_velocity * scaling.reference_velocity / 2;
  std::vector<ForceScale> scales;
  for (std::size_t body = 0; body < flow.bodies.size(); ++body) {
    const double force = dynamic_pressure * reference_area(simulation, body),
                 factor = force > 0 ? 1 / force : 0;
    // Across a plane of symmetry the mirror image cancels the lift.
    Vec3 lift = flow.reference.lift_direction;
    for (int axis = 0; axis < flow.domain.dimensions; ++axis)
      if (lift[axis] != 0 && flow.bodies[body].is_obstacle() && is_mirrored(flow.bodies[body], flow, axis))
        lift[axis] = 0;
    const Vec3 drag = factor * flow.reference.drag_direction;
    scales.push_back({drag, factor * lift, cross(lift, drag) / scaling.reference_length});
  }
  return scales;
}

bool shapes_channel(const Body& body, const Case& flow) {
  const Box bounds = bounds_of(body.shape, flow.domain), box = bounds_of(Voxels{}, flow.domain);
  for (int axis = 0; axis < flow.domain.dimensions; ++axis) {
    const bool low = bounds.min[axis] <= box.min[axis], high = bounds.max[axis] >= box.max[axis];
    const bool reaches_end = flow.domain.periodic[axis] ? low && high : low || high;
    if (std::abs(flow.reference.drag_direction[axis]) > 0.7 && reaches_end) return true;
  }
  return false;
}

bool has_coefficients(const Body& body, const Case& flow) {
  if (!body.is_obstacle()) return false;
  if (flow.reference.area && flow.reference.velocity) return true;
  if (body.motion && body.motion->velocity != Vec3{}) return true;
  if (shapes_channel(body, flow)) return false;
  const auto is_stream = [](const Expression& velocity) {
    return velocity.is_constant() && !velocity.is_zero();
  };
  // A force or a pressure difference makes a stream too, but its speed is only an estimate.
  const bool is_pushed =
      !std::ranges::all_of(flow.acceleration, &Expression::is_zero) || port_names(flow).size() > 1;
  // A far field at rest only lets out the waves of a body that moves.
  const auto blows = [&](const BoundaryView& inlet) {
    return !has_moving_bodies(flow) || !std::ranges::all_of(inlet.value, &Expression::is_zero);
  };
  return (flow.reference.velocity && is_pushed) || flow.bulk_velocity ||
         std::ranges::any_of(boundaries_with(flow, &BoundaryKind::brings_flow), blows) ||
         std::ranges::any_of(flow.initial_velocity, is_stream);
}

std::vector<std::string> port_names(const Case& flow) {
  std::vector<std::string> names;
  for (const BoundaryView& port : boundaries_with(flow, &BoundaryKind::is_port)) names.push_back(port.name);
  return names;
}

std::vector<PortFlow> measure_ports(Simulation& simulation) {
  const std::vector<std::string> names = port_names(simulation.flow());
  if (names.empty()) return {};
  const std::vector<PortFlow> measured = simulation.ports();
  std::vector<PortFlow> ports;
  for (const std::string& name : names) {
    const auto found = std::ranges::find(measured, name, &PortFlow::name);
    ports.push_back(found == measured.end() ? PortFlow{name} : *found);
  }
  return ports;
}

std::vector<double> drop_weights(std::span<const double> flow_rates) {
  double inflow = 0, outflow = 0;
  for (const double rate : flow_rates) (rate > 0 ? inflow : outflow) += std::abs(rate);
  std::vector<double> weights;
  for (const double rate : flow_rates)
    weights.push_back(inflow * outflow > 0 ? rate / (rate > 0 ? inflow : outflow) : 0);
  return weights;
}

ThroughFlow through_flow(const std::vector<PortFlow>& ports) {
  std::vector<double> rates;
  double inflow = 0, net = 0;
  for (const PortFlow& port : ports) {
    net += rates.emplace_back(port.flow_rate);
    inflow += std::max(port.flow_rate, 0.0);
  }
  if (inflow == 0) return {};
  ThroughFlow through{net / inflow};
  const std::vector<double> weights = drop_weights(rates);
  for (std::size_t port = 0; port < ports.size(); ++port)
    through.pressure_drop += weights[port] * ports[port].pressure;
  return through;
}

}  // namespace ostro
