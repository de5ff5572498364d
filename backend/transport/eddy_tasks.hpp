// The eddy viscosity that mixes the scalars. It has the flow's model and constant, and its mixing length
// beside a body, and takes the velocity gradient from differences. collision/stored_moments.hpp has the
// formulas.
#pragma once

#include "backend/transport/face_flux.hpp"

namespace ostro {

struct EddyModel {
  float constant_squared = 0;
  bool is_vreman = false;
  const std::uint8_t* mixing_lengths = nullptr;  ///< By place, in 64ths of a cell.
  float most = 0;                                ///< What the step can stand, in a finest cell.
  float* viscosities = nullptr;

  /// `g[a]` is the velocity's change over one cell along the axis a.
  OSTRO_INLINE void store(std::int64_t place, const Floats (&g)[3], float size, bool is_at_wall,
                          float least) const {
    float strain = 0;
    unroll<9>([&]<int n>() OSTRO_LAMBDA {
      const float twice = g[n / 3][n % 3] + g[n % 3][n / 3];
      strain += 0.5F * twice * twice;
    });
    strain = ::sqrtf(strain);
    const Floats a = cross(g[0], g[1]), b = cross(g[1], g[2]), c = cross(g[2], g[0]);
    const float vreman = 2.5F * ::sqrtf((dot(a, a) + dot(b, b) + dot(c, c)) /
                                        (dot(g[0], g[0]) + dot(g[1], g[1]) + dot(g[2], g[2]) + 1e-30F));
    const float rate = is_vreman && !is_at_wall ? vreman : strain;
    const float length = float(mixing_lengths[place]) / 64;
    viscosities[place] = smaller(larger(size * (constant_squared * rate + length * length * strain), least),
                                 most * size * size);
  }
};

/// Its items are plain cells.
struct FindPlainEddies {
  Carrier carrier;
  EddyModel model;

  template <int dimensions>
  OSTRO_INLINE void run(const PaddedBox& box, std::int64_t place) const {
    Floats g[3];
    unroll<dimensions>([&]<int axis>() OSTRO_LAMBDA {
      const int step = box.step_along(axis);
      g[axis] = 0.5F * (velocity_at(carrier, dimensions, place + step) -
                        velocity_at(carrier, dimensions, place - step));
    });
    model.store(place, g, float(box.size), false, 0);
  }
};

/// The grid has no eddies as small as the first cell on a modelled wall. That cell's inner face, one cell up
/// and with half its viscosity, therefore gets the logarithmic layer's kappa u_tau y.
struct FindNodeEddies {
  TransportJob job;
  EddyModel model;

  OSTRO_INLINE void operator()(std::uint32_t number) const {
    const MeshTables& mesh = job.mesh;
    const NodeRecord* node = mesh.nodes + number;
    const auto size = float(mesh.boxes[node->level].size);
    const Floats own = velocity_at(job.carrier, mesh.dimensions, node->place);
    Floats g[3];
    for (std::uint32_t k = node[0].first_neighbour; k < node[1].first_neighbour; ++k) {
      const GradientTerm neighbour = mesh.neighbours[k];
      const Floats difference = size * (velocity_at(job.carrier, mesh.dimensions, neighbour.place) - own);
      unroll<3>([&]<int axis>() OSTRO_LAMBDA { g[axis] += neighbour.weight[axis] * difference; });
    }
    float friction = 0;
    for (std::uint32_t k = node[0].first_face; node->wall_area > 0 && k < node[1].first_face; ++k) {
      const FaceRecord& face = mesh.faces[mesh.node_faces[k] / 2];
      if (face.wall_law != FaceRecord::no_law)
        friction += mesh.wall_laws[face.wall_law].wetted / node->wall_area * friction_velocity(job, face);
    }
    const float share = modelled_share(friction * size / job.carrier.viscosity);
    model.store(node->place, g, size, share > 0, share * 2 * 0.41F * friction * size);
  }
};

}  // namespace ostro
