// The one list of collision operators. The build, the case loader and the property tests all read it.
#pragma once

#include "collision/bgk.hpp"
#include "collision/cumulant.hpp"
#include "collision/mrt.hpp"
#include "collision/regularized.hpp"
#include "collision/stored_moments.hpp"
#include "collision/trt.hpp"

namespace ostro {

using Collisions = TypeList<Bgk, Trt, Mrt, Regularized, Cumulant, StoredMoments>;

}  // namespace ostro
