// The shear of whole walls, from points spread evenly over them. It needs no body's surface, and its cost
// does not grow with the grid.
#pragma once

#include <vector>

#include "geometry/wall_stress.hpp"

namespace ostro {

class Simulation;

/// Over the wetted part of a wall.
struct WallFigures {
  bool wetted = false;
  Vec3 shear;  ///< The mean, in Pa.
  double mean_y_plus = 0, max_y_plus = 0;
};

struct WallSpread {
  std::vector<WallSite> sites;
  std::vector<double> areas;  ///< What each site stands for, in proportion to the others of its wall.

  /// Takes a stress for each site, and returns the figures of each wall. Walls are numbered as in WallSite.
  [[nodiscard]] std::vector<WallFigures> figures(std::span<const WallStress> stresses,
                                                 std::size_t walls) const;
};

// These two are collective, and give all ranks the same, whatever the split.

/// Spreads sites over the faces that have a wall model.
WallSpread spread_over_faces(const Simulation& simulation);
/// Measures the present flow on the bodies, and on the faces that have a wall model.
std::vector<WallFigures> survey_walls(Simulation& simulation);

}  // namespace ostro
