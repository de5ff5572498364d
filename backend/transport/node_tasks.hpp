// The stages of a step for the nodes and their listed faces, in the order in which they are taken.
#pragma once

#include "backend/transport/face_flux.hpp"
#include "backend/transport/plain_tasks.hpp"
#include "boundary/link.hpp"

namespace ostro {

/// A face takes the velocities of the cells on its sides. The potential is zero beyond an open port.
struct FindFlow {
  TransportJob job;

  OSTRO_INLINE void operator()(std::uint32_t number) const {
    const FaceRecord& face = job.mesh.faces[number];
    if (face.flow != FaceFlow::between_cells && face.flow != FaceFlow::open_port) return;
    const Carrier& carrier = job.carrier;
    const auto speed_at = [&](Place place) OSTRO_LAMBDA {
      return dot(velocity_at(carrier, job.mesh.dimensions, place), face.normal);
    };
    const Place place = job.mesh.nodes[face.sides[0].node].place;
    float speed = speed_at(place), drop = carrier.potential[place], distance = face.sides[0].depth;
    if (face.flow == FaceFlow::between_cells) {
      const Place other = job.mesh.nodes[face.sides[1].node].place;
      distance += face.sides[1].depth;
      speed += face.sides[0].depth / distance * (speed_at(other) - speed);
      drop -= carrier.potential[other];
    }
    carrier.flows[number] = face.area * (carrier.duration * speed + drop / distance);
  }
};

/// An inlet's face lets in just what the lattice's links of its cell do.
struct FindInflow {
  struct Face {
    std::uint32_t number, first_link, end_link;
  };
  struct WeightedLink {
    std::uint32_t index;
    float weight;
  };

  const Face* faces;
  const WeightedLink* links;
  const LinkTerms* terms;
  const double* signals;
  double scale;
  float* flows;

  OSTRO_INLINE void operator()(std::uint32_t item) const {
    const Face face = faces[item];
    double inflow = 0;
    for (std::uint32_t k = face.first_link; k < face.end_link; ++k) {
      const LinkTerms& link = terms[links[k].index];
      inflow += links[k].weight * link.amplitude * signals[link.signal];
    }
    flows[face.number] = float(-scale * inflow);
  }
};

OSTRO_INLINE Floats gradient_of(const MeshTables& mesh, std::uint32_t number, const double* values,
                                double& lowest, double& highest) {
  const NodeRecord* node = mesh.nodes + number;
  const double value = lowest = highest = values[node->place];
  Floats gradient;
  for (std::uint32_t k = node[0].first_neighbour; k < node[1].first_neighbour; ++k) {
    const GradientTerm neighbour = mesh.neighbours[k];
    const double other = values[neighbour.place];
    gradient += float(other - value) * neighbour.weight;
    lowest = smaller(lowest, other);
    highest = larger(highest, other);
  }
  return gradient;
}

struct FindState {
  TransportJob job;
  std::uint32_t first = 0;

  OSTRO_INLINE void operator()(std::uint32_t item) const {
    const MeshTables& mesh = job.mesh;
    const ScalarStep& scalar = job.scalar;
    const NodeRecord* node = mesh.nodes + first + item;
    NodeState state{.value = scalar.values[node->place], .change = scalar.changes[node->place]};
    state.gradient = gradient_of(mesh, first + item, scalar.values, state.lowest, state.highest);
    const auto include = [&](double value) OSTRO_LAMBDA {
      state.lowest = smaller(state.lowest, value);
      state.highest = larger(state.highest, value);
    };
    for (std::uint32_t k = node[0].first_face; k < node[1].first_face; ++k) {
      const std::uint32_t face = mesh.node_faces[k] / 2;
      const FaceCondition condition = scalar.conditions[face];
      const double given = condition.amplitude * scalar.signals[condition.signal];
      if (condition.rule == FaceRule::fixed || condition.rule == FaceRule::carried)
        include(given - scalar.offset);
      if (condition.rule == FaceRule::given_flux && given != 0) include(given > 0 ? 1e30 : -1e30);
      if (condition.rule == FaceRule::conjugate)
        include(scalar.values[mesh.nodes[mesh.faces[face].sides[1].node].place]);
    }
    scalar.states[first + item] = state;
  }
};

struct PassFace {
  TransportJob job;
  std::uint32_t first = 0;

  OSTRO_INLINE void operator()(std::uint32_t item) const {
    const std::size_t number = first + item;
    if (job.scalar.conditions[number].rule == FaceRule::closed) {
      job.scalar.gains[2 * number] = job.scalar.gains[2 * number + 1] = 0;
      return;
    }
    const FaceFlux flux(job, std::uint32_t(number));
    job.scalar.gains[2 * number] = flux.gains[0];
    job.scalar.gains[2 * number + 1] = flux.gains[1];
  }
};

struct StepFluidNode {
  TransportJob job;

  OSTRO_INLINE void operator()(std::uint32_t number) const {
    const MeshTables& mesh = job.mesh;
    const NodeRecord* node = mesh.nodes + number;
    const PlainGrid grid(mesh.boxes[node->level], job.carrier.duration);
    float plain_gain = 0, inflow = 0;
    if (job.carrier.eddy_viscosity != nullptr) {
      add_plain_faces<true>(*node, grid, plain_gain, inflow);
    } else {
      add_plain_faces<false>(*node, grid, plain_gain, inflow);
    }
    const float cell_volume = grid.size * grid.size * (mesh.dimensions == 3 ? grid.size : 1);
    double gain = cell_volume * plain_gain;
    inflow *= cell_volume;
    for (std::uint32_t k = node[0].first_face; k < node[1].first_face; ++k) {
      const std::uint32_t side = mesh.node_faces[k];
      gain += job.scalar.gains[side];
      inflow += side % 2 == 0 ? -job.carrier.flows[side / 2] : job.carrier.flows[side / 2];
    }
    const float filled = job.scalar.is_first
                             ? move_excess<true>(job.carrier, node->place, inflow / node->capacity, grid.size,
                                                 node->cleaning_gain)
                             : move_excess<false>(job.carrier, node->place, 0, 0, 0);
    const NodeState& state = job.scalar.states[number];
    const double change = gain / (double{filled} * node->capacity);
    // Rounded to a float, a whole step to the range's end could pass it.
    constexpr double nearly = 1 - 0x1p-22;
    store_change(job.scalar, node->place,
                 float(smaller(larger(change, nearly * (state.lowest - state.value)),
                               nearly * (state.highest - state.value))));
  }

 private:
  template <bool has_eddies>
  OSTRO_INLINE void add_plain_faces(const NodeRecord& node, const PlainGrid& grid, float& gain,
                                    float& inflow) const {
    unroll<3>([&]<int axis>() OSTRO_LAMBDA {
      if ((node.implied_faces >> 2 * axis & 1U) != 0) {
        const PlainFace<has_eddies> lower(job, grid, axis, node.place - grid.steps[axis]);
        gain += lower.gain_above(), inflow += lower.flow;
      }
      if ((node.implied_faces >> 2 * axis & 2U) != 0) {
        const PlainFace<has_eddies> upper(job, grid, axis, node.place);
        gain += upper.gain_below(), inflow -= upper.flow;
      }
    });
  }
};

/// Items are places. It follows the step of the fluid, and comes before that near moving bodies.
struct AddSource {
  TransportJob job;
  const float* rates;  ///< They are zero outside the fluid.
  std::uint32_t signal;

  OSTRO_INLINE void operator()(Place place) const {
    if (rates[place] == 0) return;
    const double change = double{rates[place]} * job.scalar.surviving * job.carrier.duration *
                          job.scalar.signals[signal] / move_excess<false>(job.carrier, place, 0, 0, 0);
    job.scalar.next_values[place] += change;
    job.scalar.next_changes[place] += float(change);
  }
};

}  // namespace ostro
