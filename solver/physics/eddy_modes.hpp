// The Fourier modes of synthetic turbulence, after Shur, Spalart, Strelets and Travin (2014, Flow Turbul.
// Combust. 93, 63): von Karman's spectrum, with each mode's velocity across its wave vector, so that the sum
// has no divergence. All is in lattice units.
#pragma once

#include <vector>

#include "backend/grid/eddy_tasks.hpp"

namespace ostro {

struct EddyField {
  int dimensions = 3;
  double length = 0;  ///< The longitudinal integral scale.
  double width = 0;   ///< The inlet's. No wave is more than twice as long.
  Int3 periods;       ///< The field repeats after so many cells, along each axis where this is not 0.
  Vec3 direction;     ///< That of the stream, with unit length.
  std::uint64_t seed = 1;

  friend bool operator==(const EddyField&, const EddyField&) = default;
};

/// After a cubic B-spline through their slices, each component has a mean square of 1. A length that the
/// grid or the inlet cannot hold gives the nearest that they can.
std::vector<EddyMode> make_eddy_modes(const EddyField& field);

}  // namespace ostro
