// One entry of `refine`: whether it can be had, how far it reaches, and the blocks that it asks for.
#pragma once

#include <string>

#include "setup/estimate/flow_estimate.hpp"
#include "setup/levels/block_set.hpp"

namespace ostro {

/// A case has at most ten spacings.
inline constexpr int most_halvings = 9;
/// The boxes of all levels hold at most so many cells together.
inline constexpr double most_level_cells = 4e9;

/// Says what is wrong with a spacing of `refine` in this domain. It is empty if nothing is.
std::string fault_of_spacing(double spacing, const Domain& domain);
/// Throws Error (bad input) for an entry that cannot be had. It looks at bounds alone, so it is quick.
void check_refinement(const Refinement& entry, const Case& flow);
/// Throws Error (bad input) if the cells are past most_level_cells.
void check_level_cells(double cells, const Location& where);

/// Throws Error (bad input) for a body or an opening that is too small for the cells that it lies in.
void check_small_parts(const Case& flow);

struct UsualReach {
  double within = 0;  ///< m
  const char* reason = "";
};

/// The `within` of an entry around a body that gives none.
UsualReach usual_reach(const Refinement& entry, const Case& flow, const FlowEstimate& estimate);

/// The blocks of the entry's spacing that come within its reach of the shape, or of the body's surface. Those
/// in the body's solid are among them, and those that it sweeps. `motion` is needed only if it moves.
BlockSet blocks_of(const Refinement& entry, const Case& flow, const MotionEstimate* motion);

}  // namespace ostro
