// The sizes of the bodies, as the levels see them.
#pragma once

#include "solver/refine/hierarchy.hpp"

namespace ostro {

/// Each body is measured on the finest level whose box holds all of it that lies in the domain. One that
/// moves has the true volume of its shape, and the frontal area of the pose in which the case gives it.
std::vector<BodyMeasures> measure_bodies(const Hierarchy& levels);

}  // namespace ostro
