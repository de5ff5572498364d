// `initial.from`: the last flow of another run, at any resolution.
#pragma once

#include <filesystem>

#include "io/job.hpp"
#include "io/output/image_file.hpp"

namespace ostro {

/// From the checkpoint in `folder`, or failing that from its last snapshot. Throws Error (bad input) if there
/// is neither, or if that flow does not overlap the domain of `flow`.
PlacedField read_earlier_flow(const std::filesystem::path& folder, const Case& flow);

/// Linear between the nearest fluid cells, and constant beyond the edges. At rest where no fluid is near.
FlowSample interpolate(const PlacedField& earlier, Vec3 position, double pressure_level);

}  // namespace ostro
