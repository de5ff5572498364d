// Whether a body's edges, and not its boundary layer, decide where the flow leaves it.
#pragma once

#include "core/domain.hpp"
#include "geometry/body.hpp"

namespace ostro {

/// Returns true for a short body that shows a few flat faces to the stream, as a cube, a disc or a plate
/// across it does. The forces on such a body hardly depend on the Reynolds number. `stream` is of unit
/// length.
bool is_sharp_and_bluff(const Shape& shape, const Domain& domain, Vec3 stream);

}  // namespace ostro
