// How readily the fluid's passages let a push through, estimated on a grid of at most about 100,000 cells.
#pragma once

#include "setup/case.hpp"

namespace ostro {

/// In creeping flow, speed = conductance * acceleration / viscosity.
struct Passage {
  double mean_conductance = 0;  ///< m^2, over the fluid. Zero if no wall holds the fluid back.
  double peak_conductance = 0;
  double frontal_density = 0;  ///< Solid area that faces the flow, for each volume of fluid; 1/m.
  double porosity = 1;
};

/// Solves lap(w) = -1 with w = 0 on walls. That is the flow itself in a straight channel of any section, and
/// bounds the permeability of any other medium from above (Torquato 1990, Phys. Rev. Lett. 64, 2644).
Passage estimate_passage(const Case& flow, int axis);

/// The smallest area of fluid in a plane across the axis that has any, m^2, or in 2D m.
double narrowest_section(const Case& flow, int axis);

}  // namespace ostro
