// The part of a uniform acceleration that pressure alone can balance. It is taken out of the case before the
// lattice sees it, and its pressure is added to what is read out. Still water then stays exactly still.
#pragma once

#include "core/units.hpp"
#include "setup/case.hpp"

namespace ostro {

/// Sets Units::gravity and Units::datum: the constant components along axes that are not periodic, and the
/// middle of the first port that holds a pressure, or else of the domain.
void choose_hydrostatics(const Case& flow, Units& units);

/// What is left of the case's acceleration for the lattice.
VectorExpression unbalanced_acceleration(const VectorExpression& acceleration, const Units& units);

/// A pressure of the case, less the hydrostatic one. If it does not depend on position, it holds at `center`,
/// and varies around there as in still fluid.
Expression without_hydrostatic(const Expression& pressure, Vec3 center, const Units& units);

/// The same for the initial pressure, which by default is the pressure level.
Expression initial_lattice_pressure(const Case& flow, const Units& units);

Vec3 center_of_face(const Domain& domain, int face);

}  // namespace ostro
