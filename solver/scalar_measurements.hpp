// What a simulation reports of its temperature and species, in SI units. The scalars are numbered as
// scalar_names() gives them.
#pragma once

#include <vector>

#include "core/vector.hpp"

namespace ostro {

/// One scalar over the control volumes of the fluid, or of one body. All is zero where there are none.
struct ScalarSpread {
  double volume = 0;              ///< m^3, and per metre of span in 2D.
  double mean = 0, variance = 0;  ///< They are weighted by volume, and are NaN if any value is not finite.
  double least = 0, greatest = 0;
  Vec3 place_of_greatest;  ///< The centroid of that volume, m.
  /// The mean weighted by the flow along PeriodicFlow::direction. It is `mean` if nothing flows that way.
  double bulk = 0;
};

struct ScalarFigures {
  ScalarSpread fluid;
  std::vector<ScalarSpread> bodies;  ///< The temperature has one for each body, and a species has none.
};

/// The values of one probe, by scalar and then by point.
using ProbeScalars = std::vector<std::vector<double>>;

}  // namespace ostro
