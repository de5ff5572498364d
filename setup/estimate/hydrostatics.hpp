// The part of a uniform acceleration that pressure alone can balance. It is taken out of the case before the
// lattice sees it, and its pressure is added to what is read out. Still water then stays exactly still.
#pragma once

#include "core/units.hpp"
#include "setup/boundary_view.hpp"

namespace ostro {

/// Gravity is made of the acceleration's constant components along axes that are not periodic. The datum is
/// the middle of the first port that holds a pressure, or else of the domain. The pressure level is left at
/// 0: hydrostatics_of chooses it.
Hydrostatics balance_gravity(const Case& flow);

/// What is left of the case's acceleration for the lattice.
VectorExpression unbalanced_acceleration(const VectorExpression& acceleration, const Hydrostatics& still);

/// Takes the hydrostatic pressure off a pressure of the case. If it does not depend on position, it holds at
/// `center`, and varies around there as in still fluid.
Expression without_hydrostatic(const Expression& pressure, Vec3 center, const Hydrostatics& still);

/// Does the same for the initial pressure, which by default is the pressure level.
Expression initial_lattice_pressure(const Case& flow, const Hydrostatics& still);

}  // namespace ostro
