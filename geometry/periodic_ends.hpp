// A body that fills a period is cut off at its faces, so its ends must match.
#pragma once

#include "geometry/scene.hpp"

namespace ostro {

/// Whether a mesh or polygon that is cut off at two periodic faces has sections there that differ by over 5
/// %.
bool has_unlike_ends(const Scene& scene, int body, int axis);

}  // namespace ostro
