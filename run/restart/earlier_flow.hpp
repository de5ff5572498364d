// The last flow in an output folder, spread over the ranks.
#pragma once

#include <filesystem>

#include "io/fields/image_file.hpp"
#include "setup/case.hpp"

namespace ostro {

/// Each rank gets one box of it, and the boxes tile its grid. Throws as start_simulation does.
PlacedField read_earlier_flow(const std::filesystem::path& folder, const Case& flow);

}  // namespace ostro
