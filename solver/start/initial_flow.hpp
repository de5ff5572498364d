// Starts that are computed from the whole domain at once. All is in lattice units, over a rank's share in the
// host's memory. The calls are collective, and their bits do not depend on the split.
#pragma once

#include <span>

#include "geometry/voxelize.hpp"
#include "setup/units/scaling.hpp"
#include "solver/start/host_grid.hpp"

namespace ostro {

/// A link of one of the share's cells through an inlet or an outlet, at step 0.
struct PortLink {
  Int3 cell;
  Int3 c;  ///< The incoming velocity.
  bool holds_pressure = false;
  double value = 0;     ///< The density that it holds, or the mass that it lets in.
  bool is_far = false;  ///< Whether it stands for a side of the cell on a far field.

  /// Whether it stands for a face of the cell at which the pressure is held.
  [[nodiscard]] bool is_held_face() const { return holds_pressure && dot(c, c) == 1; }
};

struct InitialFlow {
  static constexpr int margin = 2;

  HostGrid& grid;
  Patch flow;  ///< As FlowPlane has it. Its walls are set in the margin too.
  std::span<const PortLink> ports;

  [[nodiscard]] int dimensions() const { return grid.split().dimensions; }
  [[nodiscard]] bool is_fluid(Int3 cell) const { return flow(FlowPlane::walls, cell) != solid_mark; }
  /// Whether a fluid cell's face leads to more fluid.
  [[nodiscard]] bool is_open(Int3 cell, int axis, int sign) const {
    return Neighbourhood(flow, cell).clearance(axis, sign, 1) == 1;
  }
  /// Calls visit(axis, sign) for each of those faces.
  template <class Visit>
  void for_each_open_face(Int3 cell, const Visit& visit) const {
    for (int face = 0; face < 2 * dimensions(); ++face) {
      if (const int sign = face % 2 == 0 ? -1 : 1; is_open(cell, face / 2, sign)) visit(face / 2, sign);
    }
  }
  /// The Poisson equation that links the fluid cells, with no face held.
  [[nodiscard]] PatchArray link_marks() const {
    PatchArray marks = grid.make_patch(1);
    grid.for_each([&](Int3 cell) {
      for (int axis = 0; axis < dimensions() && is_fluid(cell); ++axis)
        marks(0, cell) += is_open(cell, axis, 1) ? link_mark(axis) : 0;
    });
    return marks;
  }
};

enum class PotentialStart { moving, at_rest, no_way_out };

/// Sets the velocity to the flow without vorticity that the inlets drive, if there is one.
PotentialStart set_potential_flow(const InitialFlow& start);
/// Sets the velocity to the profile that Scaling::periodic expects, without divergence.
void set_developed_flow(const InitialFlow& start, const Case& flow, const Scaling& scaling,
                        const Voxelization& geometry);
/// Sets the density to the pressure that keeps the velocity free of divergence.
void set_consistent_pressure(const InitialFlow& start, const Case& flow, const Units& units,
                             double viscosity);
/// `length` is in cells.
void add_perturbation(const InitialFlow& start, double amplitude, double length, std::uint64_t seed);

}  // namespace ostro
