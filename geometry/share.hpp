// The part of the domain that one rank owns, and the margin around it that the rank knows as well.
#pragma once

#include <vector>

#include "core/domain.hpp"
#include "core/ranks.hpp"

namespace ostro {

/// A rank knows the solid cells and cut links within at least this many cells of its own.
inline constexpr int geometry_margin = 10;

struct Share {
  Ranks* ranks = &Ranks::alone();
  CellBox owned;  ///< It consists of whole rows in x. The ranks' boxes tile the domain.
  int margin = geometry_margin;
};

/// Returns the share of a process on its own.
inline Share whole_share(const Domain& domain) { return {&Ranks::alone(), {{}, domain.cells}}; }

/// Returns the rows within `margin` cells of the box. They stop at a closed face and reach past a periodic
/// one.
CellBox rows_around(const Domain& domain, const CellBox& box, int margin);

/// Returns the cell that holds a point in metres, or its periodic image; the nearest one for a point outside.
/// The rank that owns this cell answers for the point.
Int3 cell_at(const Domain& domain, Vec3 point);

/// Returns the rows of the box, which may reach past periodic faces, as slabs within the domain that are
/// small enough to share among threads. They are in the order of z, and then of y.
std::vector<CellBox> slabs_of(const Domain& domain, const CellBox& rows);

}  // namespace ostro
