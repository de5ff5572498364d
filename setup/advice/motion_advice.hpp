// Warnings about bodies that move through the grid.
#pragma once

#include <string>
#include <vector>

#include "setup/motion/motion_estimate.hpp"
#include "setup/units/scaling.hpp"

namespace ostro {

/// A moving plate that is thinner than so many cells acts as one of this thickness.
inline constexpr double thinnest_moving_cells = 0.8;

/// How the grid resolves a moving body where it starts.
struct MotionResolution {
  double spacing = 0;        ///< The largest cell at its surface, m.
  double cells = 0;          ///< Along MotionFigures::length.
  double thickness = 0;      ///< Twice its volume over its area, in cells. That is a plate's thickness.
  double lattice_speed = 0;  ///< Of the part that crosses the cells fastest.
};

MotionResolution resolution_of(const Case& flow, const Scaling& scaling, const MotionFigures& figures);

/// Judges the cells, the speeds and the levels. Each kind of warning is given for the first body that earns
/// it.
std::vector<std::string> advise_on_motion(const Case& flow, const Scaling& scaling);

/// Follows the prescribed paths up to the run's end, and tells of those that meet a face, a resting body or
/// coarser cells.
std::vector<std::string> advise_on_paths(const Case& flow, const Scaling& scaling, double until);

}  // namespace ostro
