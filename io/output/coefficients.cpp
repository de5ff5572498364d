#include "io/output/coefficients.hpp"

#include <algorithm>

namespace ostro {

std::vector<ForceScale> force_scales(const Simulation& simulation) {
  const Case& flow = simulation.flow();
  const Scaling& scaling = simulation.scaling();
  const double dynamic_pressure = flow.density * scaling.reference_velocity * scaling.reference_velocity / 2;
  std::vector<ForceScale> scales;
  for (const BodyMeasures& body : simulation.geometry().bodies) {
    const double area = flow.reference.area.value_or(flow.domain.dimensions == 2 ? scaling.reference_length
                                                                                 : body.frontal_area);
    const double factor = dynamic_pressure * area > 0 ? 1 / (dynamic_pressure * area) : 0;
    scales.push_back({factor * flow.reference.drag_direction, factor * flow.reference.lift_direction});
  }
  return scales;
}

std::optional<double> darcy_permeability(const Case& flow, double time, const FlowTotals& totals,
                                         const std::vector<PortFlow>& ports) {
  if (flow.bodies.empty()) return std::nullopt;
  for (const Expression& component : flow.acceleration)
    if (component.uses_position()) return std::nullopt;

  // Darcy: u = (k / nu) (a - grad p / rho), with u superficial.
  Vec3 drive = evaluate(flow.acceleration, {}, time);
  for (int axis = 0; axis < flow.domain.dimensions; ++axis) {
    const auto port = [&](int side) {
      return std::find_if(ports.begin(), ports.end(),
                          [&](const PortFlow& found) { return found.name == face_names[2 * axis + side]; });
    };
    if (port(0) == ports.end() || port(1) == ports.end()) continue;
    // A stream blown past a body or two is a wind tunnel, not a porous sample.
    const auto blows = [&](int side) { return flow.faces[2 * axis + side].type == FaceType::velocity; };
    if ((blows(0) || blows(1)) && totals.porosity > 0.9) continue;
    const double length = flow.domain.cells[axis] * flow.domain.spacing;
    drive[axis] += (port(0)->pressure - port(1)->pressure) / (flow.density * length);
  }
  if (dot(drive, drive) == 0) return std::nullopt;
  return flow.viscosity * dot(totals.mean_velocity, drive) / dot(drive, drive);
}

std::vector<std::string> port_names(const Case& flow) {
  std::vector<std::string> names;
  for (int face = 0; face < 2 * flow.domain.dimensions; ++face) {
    const FaceType type = flow.faces[face].type;
    if (type == FaceType::velocity || type == FaceType::pressure || type == FaceType::outflow)
      names.emplace_back(face_names[face]);
  }
  for (const Opening& opening : flow.openings) names.push_back(opening.name);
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

ThroughFlow through_flow(const std::vector<PortFlow>& ports) {
  double inflow = 0, outflow = 0;
  for (const PortFlow& port : ports) (port.flow_rate > 0 ? inflow : outflow) += std::abs(port.flow_rate);
  if (inflow == 0) return {};
  ThroughFlow through{(inflow - outflow) / inflow};
  for (const PortFlow& port : ports) {
    if (outflow > 0)
      through.pressure_drop += port.pressure * port.flow_rate / (port.flow_rate > 0 ? inflow : outflow);
  }
  return through;
}

}  // namespace ostro
