// The lines in which a plane cuts a body's true surface.
#pragma once

#include <functional>

#include "geometry/body.hpp"

namespace ostro::picture {

using SegmentSink = std::function<void(Vec3 from, Vec3 to)>;

/// The plane lies across the axis `normal`, at `position`. A voxel image gives no lines. A small circle gets
/// fewer sides than a large one, so that none is much shorter than `resolution`, in metres.
void cut_shape(const Shape& shape, int dimensions, int normal, double position, double resolution,
               const SegmentSink& sink);

}  // namespace ostro::picture
