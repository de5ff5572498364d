// What the report shows of a case that names no images.
#pragma once

#include <vector>

#include "io/job.hpp"

namespace ostro::picture {

/// Returns speed, pressure, vorticity and the scalars on the plane that is likely to show most. A rotor adds
/// the speed in its own plane.
std::vector<ImageSeries> default_series(const Case& flow);

}  // namespace ostro::picture
