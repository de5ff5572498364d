// A body that fills a period is cut off at its faces, so its ends must match.
#pragma once

#include <functional>

#include "geometry/scene.hpp"

namespace ostro {

/// Returns whether a mesh or polygon that is cut off at two periodic faces has sections there that differ by
/// over 5 %.
bool has_unlike_ends(const Scene& scene, int body, int axis);

/// A shape that runs obliquely through a period ends whole periods to the side of where it began. These are
/// the axes of that step; repeated along them, it joins its images. There are none if its ends match as they
/// are.
Bool3 axes_of_oblique_step(const Domain& domain, const Box& bounds,
                           const std::function<bool(Vec3)>& is_inside);

}  // namespace ostro
