// The size of the cells in the parts of a case. Without `refine`, each is the domain's spacing.
#pragma once

#include "setup/case.hpp"

namespace ostro {

/// How often the coarsest spacing must be halved to be at most `spacing`.
int halvings_for(double coarsest, double spacing);
/// The same box with cells that are halved so many times.
Domain halved(const Domain& domain, int halvings);

// These follow from the entries of `refine`, and need no plan.

int finest_halvings(const Case& flow);
double finest_spacing(const Case& flow);
/// The case on one uniform grid of its finest cell. That grid may be far too large to hold.
Case on_finest_grid(const Case& flow);

/// Points that are spread over a shape's surface. A box gives only its part in the domain.
std::vector<Vec3> sample_surface(const Shape& shape, const Domain& domain, int count = 512);

// These plan the levels, unless Case::levels has them.

struct SpacingRange {
  double finest = 0, coarsest = 0;
};

/// A point outside the domain counts as the nearest one within it.
double spacing_at(const Case& flow, Vec3 point);
/// The cells along a body's surface where the case gives it, from a sample.
SpacingRange spacings_at_body(const Case& flow, std::size_t body);
/// No part of the body's surface lies in larger cells than this.
inline double spacing_at_body(const Case& flow, std::size_t body) {
  return spacings_at_body(flow, body).coarsest;
}
SpacingRange spacings_at_face(const Case& flow, int face);

}  // namespace ostro
