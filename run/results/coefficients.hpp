// From forces and flow totals to the numbers that engineers compare.
#pragma once

#include <span>
#include <vector>

#include "solver/simulation.hpp"

namespace ostro {

/// Turns a body's force and torque into its coefficients.
struct ForceScale {
  Vec3 drag, lift;  ///< The directions, over the dynamic pressure and the area. Zero for a body of no area.
  Vec3 pitch;       ///< The same for the axis of a torque that lifts the nose, over the reference length too.

  [[nodiscard]] double cd(Vec3 force) const { return dot(drag, force); }
  [[nodiscard]] double cl(Vec3 force) const { return dot(lift, force); }
  [[nodiscard]] double cm(Vec3 torque) const { return dot(pitch, torque); }
};

/// Returns one scale for each body.
std::vector<ForceScale> force_scales(const Simulation& simulation);

/// The area of a body's shadow along a direction of unit length, as the case gives its shape. In 2D it is the
/// width.
double shadow_of(const Case& flow, std::size_t body, Vec3 direction);

/// Whether the body stands in a stream of known speed, or is towed.
/// A vessel, a rock, the wall of a channel and a rotor in
/// a tank do not, and their cd and cl mean nothing.
bool has_coefficients(const Body& body, const Case& flow);

/// Whether the body reaches an end of the box along the flow, and so is a part of the passage.
bool shapes_channel(const Body& body, const Case& flow);

/// Names the velocity, pressure and outflow faces, and then the openings.
std::vector<std::string> port_names(const Case& flow);

/// Returns one flow for each of port_names().
std::vector<PortFlow> measure_ports(Simulation& simulation);

/// Both are zero where nothing enters.
struct ThroughFlow {
  double imbalance = 0;      ///< The net flow through all ports, over the inflow.
  double pressure_drop = 0;  ///< From the inlets to the outlets, each weighted by its flow.
};

ThroughFlow through_flow(const std::vector<PortFlow>& ports);

/// What each port's pressure counts for in the pressure drop.
std::vector<double> drop_weights(std::span<const double> flow_rates);

}  // namespace ostro
