// The nudge that breaks a flow's symmetry.
//
// A symmetric case stays symmetric to the last bit, even where the real flow would shed vortices or swing to
// one side. So once the drive has set in, a few faint eddies are added. A stable flow forgets them. They
// follow from the case alone, and give the same bits on every back end.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "geometry/voxelize.hpp"
#include "setup/units/scaling.hpp"

namespace ostro {

/// The step after which the eddies are added. Not set for a flow that is surely stable, or that nothing
/// drives.
std::optional<std::int64_t> nudge_step(const Case& flow, const Scaling& scaling);

/// The box round a body, where that is expected to be at the nudge's step.
Box bounds_at_nudge(const Case& flow, const Scaling& scaling, std::size_t number);

/// A ball of fluid that turns about an axis: fastest a third of the way out, and not at all at its rim. It
/// has no divergence and no momentum. All is in lattice units.
struct Eddy {
  Int3 center;
  double radius = 0;
  /// The axes along which the domain is too thin for a ball. The eddy is the same along them.
  Bool3 is_flat;
  Vec3 spin;

  [[nodiscard]] CellBox cells(const Domain& domain) const;
  /// The cell's offset from the centre, in radii.
  [[nodiscard]] Vec3 offset_of(Int3 cell) const;
  [[nodiscard]] Vec3 velocity_at(Int3 cell) const;
};

/// Places the eddies behind the obstacles, or else all over the fluid. Collective.
std::vector<Eddy> nudge_eddies(const Case& flow, const Scaling& scaling, const Voxelization& geometry);

}  // namespace ostro
