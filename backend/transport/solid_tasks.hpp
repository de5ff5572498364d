// The step of the conducting bodies. Metal diffuses far faster than a fluid, so it takes a step in the stages
// of Meyer, Balsara and Aslam (2014, J. Comput. Phys. 257, 594), of which s span (s^2 + s) / 2 explicit
// steps:
//
//   next = value + back (value before - value) + share gain / capacity
#pragma once

#include "backend/transport/tables.hpp"

namespace ostro {

struct PlainSolidCell {
  Place place;
  std::uint16_t body, level;
};

/// The solid nodes come first among the items, and then the plain solid cells.
struct SolidVolumes {
  const PlainSolidCell* cells;

  struct Volume {
    Place place;
    int body, level, implied_faces;
    double capacity, volume;
  };

  [[nodiscard]] OSTRO_INLINE Volume at(const TransportJob& job, std::uint32_t item) const {
    const MeshTables& mesh = job.mesh;
    const std::uint32_t nodes = mesh.own_nodes - mesh.fluid_nodes;
    if (item < nodes) {
      const NodeRecord& node = mesh.nodes[mesh.fluid_nodes + item];
      return {
          node.place, node.body, node.level, node.implied_faces, job.scalar.solid_capacity * node.capacity,
          node.volume};
    }
    const PlainSolidCell cell = cells[item - nodes];
    const double size = mesh.boxes[cell.level].size, volume = size * size * (mesh.dimensions == 3 ? size : 1);
    return {cell.place,
            cell.body,
            cell.level,
            (1 << 2 * mesh.dimensions) - 1,
            job.scalar.solid_capacity * volume * job.scalar.solids[cell.body].capacity,
            volume};
  }
};

struct StepSolid {
  TransportJob job;
  SolidVolumes solids;
  double back = 0, share = 1;  ///< The first is 0 in the first stage only.

  OSTRO_INLINE void operator()(std::uint32_t item) const {
    const MeshTables& mesh = job.mesh;
    const ScalarStep& scalar = job.scalar;
    const SolidVolumes::Volume own = solids.at(job, item);
    const SolidRecord& solid = scalar.solids[own.body];
    const PaddedBox& box = mesh.boxes[own.level];
    const double* at = scalar.values + own.place;
    double differences = 0;
    unroll<3>([&]<int axis>() OSTRO_LAMBDA {
      if ((own.implied_faces >> 2 * axis & 1) != 0) differences += at[-box.step_along(axis)] - at[0];
      if ((own.implied_faces >> 2 * axis & 2) != 0) differences += at[box.step_along(axis)] - at[0];
    });
    double gain = job.carrier.duration * (solid.conductivity * scalar.diffusivity *
                                              (mesh.dimensions == 3 ? box.size : 1) * differences +
                                          solid.heating * scalar.signals[solid.signal] * own.volume);
    if (item < mesh.own_nodes - mesh.fluid_nodes) {
      const NodeRecord* node = mesh.nodes + mesh.fluid_nodes + item;
      for (std::uint32_t k = node[0].first_face; k < node[1].first_face; ++k)
        gain += scalar.gains[mesh.node_faces[k]];
    }
    double change = share * gain / own.capacity;
    if (back != 0) change += back * (scalar.next_values[own.place] - at[0]);
    scalar.next_values[own.place] = at[0] + change;
    scalar.next_changes[own.place] = float((back != 0 ? scalar.next_changes[own.place] : 0) + change);
  }
};

/// Sums what each group of solid volumes gained in the last step.
struct SumSolidGains {
  static constexpr int sums = 1;

  TransportJob job;
  SolidVolumes solids;
  const std::uint32_t* groups;

  [[nodiscard]] OSTRO_INLINE std::uint32_t slot(std::uint32_t item) const { return groups[item]; }
  template <class Sum>
  OSTRO_INLINE void add(std::uint32_t item, Sum* sum) const {
    const SolidVolumes::Volume own = solids.at(job, item);
    sum->add(own.capacity * job.scalar.changes[own.place]);
  }
};

/// Raises each group's values, in ScalarStep::next_values.
struct RaiseSolids {
  TransportJob job;
  SolidVolumes solids;
  const std::uint32_t* groups;
  const double* rises;

  OSTRO_INLINE void operator()(std::uint32_t item) const {
    job.scalar.next_values[solids.at(job, item).place] += rises[groups[item]];
  }
};

}  // namespace ostro
