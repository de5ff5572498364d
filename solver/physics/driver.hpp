// A driver is a body, a face or an opening as the lattice sees it. Its kind gives its traits and the rule of
// its links, and its state gives what those links are driven with.
#pragma once

#include <optional>

#include "setup/boundary_view.hpp"
#include "solver/physics/body_sums.hpp"
#include "solver/physics/free_stream.hpp"
#include "solver/physics/inlet.hpp"
#include "solver/physics/inlet_eddies.hpp"
#include "solver/physics/signals.hpp"

namespace ostro {

struct Driver {
  const BoundaryKind* kind = &kind_of(BoundaryType::wall);  ///< A body is a wall.
  int port = -1;  ///< Its number among the ports, or -1 if it is no port.

  // The state of a face or an opening.
  BoundaryValue value;
  std::optional<Inlet> inlet;         ///< Set for a kind that prescribes the flow through it.
  std::optional<InletEddies> eddies;  ///< Set for a turbulent inlet.
  std::optional<FreeStream> stream;   ///< Set for a far field.

  // The state of a body.
  BodySums sums;
  bool has_moved = false;  ///< Once a body has moved, its links stay ready to move again.

  [[nodiscard]] LinkRule rule() const { return kind->rule.value_or(LinkRule::interpolated_wall); }

  /// Takes the value that a face or an opening prescribes, and gives back the signals of the value before.
  /// Collective for an inlet.
  void read(const BoundaryView& boundary, Signals& signals, const Hydrostatics& still);

  /// What drives one link of a face or an opening: the momentum that it adds, or the density that it holds.
  /// `position` is where the link meets the boundary.
  SignalTerm term(const Crossing& link, Vec3 position, const LatticeTable& lattice, const Units& units);
};

}  // namespace ostro
