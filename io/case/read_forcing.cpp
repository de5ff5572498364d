#include <fmt/format.h>

#include "io/case/sections.hpp"
#include "setup/estimate/periodic_flow.hpp"

namespace ostro {
namespace {

void read_bulk_velocity(const CaseNode& node, const std::optional<Domain>& domain, Reading& reading,
                        Case& flow) {
  if (!node.valid) return;
  const Vec3 velocity = node.vector();
  if (!(norm(velocity) > 1e-100))
    return reading.faults.add(node.where,
                              "is zero, so it gives the force no direction; give a velocity, or remove it");
  flow.bulk_velocity = velocity;
  for (int axis = 0; domain && axis < domain->dimensions; ++axis) {
    if (velocity[axis] == 0 || domain->periodic[axis]) continue;
    reading.faults.add(node.where,
                       fmt::format("has a component along {0}, which is not periodic; make {0}_min and "
                                   "{0}_max periodic, or drive the flow with an inlet",
                                   "xyz"[axis]));
  }
}

}  // namespace

std::string fault_of_acceleration(const VectorExpression& acceleration, const Case& flow) {
  for (int axis = 0; axis < 3; ++axis) {
    if (flow.bulk_velocity.value_or(Vec3{})[axis] == 0 || acceleration[axis].is_zero()) continue;
    return fmt::format(
        "has a component along {}, where forcing.bulk_velocity sets the force; make that "
        "component 0, or remove the bulk velocity",
        "xyz"[axis]);
  }
  return {};
}

void read_forcing(const CaseNode& root, const std::optional<Domain>& domain, Reading& reading, Case& flow) {
  const CaseNode& section = root["forcing"];
  flow.acceleration = section["acceleration"].expressions();
  read_bulk_velocity(section["bulk_velocity"], domain, reading, flow);
  if (const std::string fault = fault_of_acceleration(flow.acceleration, flow); !fault.empty())
    reading.faults.add(section["acceleration"].where, fault);
  // A faulty key may have been meant as the drive.
  if (!flow.developed_start || !reading.faults.empty() ||
      (periodic_drive(flow) && !any_boundary(flow, &BoundaryKind::is_port)))
    return;
  reading.faults.add(
      root["initial"]["velocity"].where,
      "a developed flow needs a domain without ports, and a bulk velocity, a constant force or a "
      "steadily sliding wall along a periodic axis; give a velocity, or remove it");
}

}  // namespace ostro
