// The one list of collision operators. The build, the case loader and the property tests all read it.
#pragma once

#include "collision/bgk.hpp"
#include "collision/trt.hpp"

namespace ostro {

using Collisions = TypeList<Bgk, Trt>;

}  // namespace ostro
