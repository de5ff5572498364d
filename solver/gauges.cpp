#include "solver/gauges.hpp"

#include <algorithm>

#include "geometry/point_stencil.hpp"
#include "solver/capabilities.hpp"

namespace ostro {

void Gauges::add(std::span<const Int3> cells, std::span<const double> weights) {
  auto& terms = terms_.emplace_back();
  for (std::size_t k = 0; k < cells.size(); ++k) {
    const auto [entry, is_new] =
        slot_of_cell_.try_emplace({cells[k].z, cells[k].y, cells[k].x}, cells_.size());
    if (is_new) cells_.push_back(cells[k]);
    terms.emplace_back(entry->second, weights[k]);
  }
}

FlowSample Gauges::read(std::size_t gauge, std::span<const FlowSample> flow) const {
  FlowSample sum;
  for (const auto& [slot, weight] : terms_[gauge]) {
    sum.velocity += weight * flow[slot].velocity;
    sum.pressure += weight * flow[slot].pressure;
  }
  return sum;
}

Gauges probe_gauges(const Case& flow, const Voxelization& geometry, bool every_step_only) {
  const std::vector<Int3> velocities = lattice_velocities(flow.numerics.lattice);
  Gauges gauges;
  for (const Probe& probe : flow.probes) {
    if (every_step_only && !probe.every_step) continue;
    for (const Vec3 point : probe.points) {
      const PointStencil stencil = make_point_stencil(flow.domain, geometry, velocities, point);
      gauges.add(stencil.cells, stencil.weights);
    }
  }
  return gauges;
}

Gauges port_gauges(const Case& flow, const Voxelization& geometry, const Crossings& crossings,
                   const Boundaries& boundaries) {
  const std::vector<Int3> velocities = lattice_velocities(flow.numerics.lattice);
  std::vector<PointStencil> ports(boundaries.port_names().size());
  std::vector<double> areas(ports.size());
  for (const Crossing& link : crossings.links) {
    const int port = boundaries.port_of(link);
    const Int3 c = velocities[link.direction];
    // Links along the axes see the whole area once: each as much as it faces.
    if (port < 0 || dot(c, c) != 1) continue;
    const double area = dot(to_real(c), boundaries.normal_of(link));
    const Int3 second = flow.domain.wrap(link.cell + c).value_or(link.cell);
    areas[port] += area;
    ports[port].cells.insert(ports[port].cells.end(),
                             {link.cell, geometry.solid[second] ? link.cell : second});
    ports[port].weights.insert(ports[port].weights.end(), {1.5 * area, -0.5 * area});
  }
  Gauges gauges;
  for (std::size_t port = 0; port < ports.size(); ++port) {
    for (double& weight : ports[port].weights) weight /= areas[port];
    gauges.add(ports[port].cells, ports[port].weights);
  }
  return gauges;
}

}  // namespace ostro
