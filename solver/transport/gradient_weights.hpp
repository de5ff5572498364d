// The least-squares gradient of a control volume.
#pragma once

#include <span>

#include "core/vector.hpp"

namespace ostro {

/// Replaces the offsets to a volume's neighbours by the weights of their differences in its gradient, which
/// is exact for a linear field. It has no part along a direction that the neighbours hardly span, as across a
/// plate.
void weigh_neighbours(std::span<Vec3> offsets);

}  // namespace ostro
