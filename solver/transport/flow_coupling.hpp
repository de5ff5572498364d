// What passes between the lattices and the scalars: the velocity one way, and buoyancy the other.
#pragma once

#include <memory>

#include "solver/refine/hierarchy.hpp"
#include "solver/transport/mesh/mesh.hpp"

namespace ostro {

/// The calls only queue work, unless there are several ranks, so a GPU may replay them.
class FlowCoupling {
 public:
  /// Collective. The levels and the mesh must outlive it.
  FlowCoupling(Hierarchy& levels, const TransportMesh& mesh);
  ~FlowCoupling();

  /// Writes the lattice velocity of each active fluid cell of this rank to velocity[axis * stride + place],
  /// less half the force. It writes that of ghost cells too, and leaves all other places alone. `next` is the
  /// pass that the coarsest level is about to take, and the finer levels are in their current buffers.
  void read_velocity(const PassInBatch& next, float* velocity, std::size_t stride) const;
  /// Collective. Sets the buoyancy of all cells that the levels step, from the temperature over the
  /// reference, in K. That is right at the places of this rank's volumes, and finite elsewhere. It does
  /// nothing without buoyancy. `rise` is on the device too, and tells how far the reference has risen. It may
  /// be null.
  void set_buoyancy(const double* temperature, const double* rise) const;

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace ostro
