// `initial.from`: the last flow and scalars of another run, at any resolution, refined or not, and from any
// number of ranks.
#pragma once

#include <array>
#include <vector>

#include "io/fields/image_file.hpp"
#include "io/job.hpp"
#include "solver/simulation.hpp"

namespace ostro {

/// The job's flow at step 0. With initial.from, that is from the checkpoint in that folder, or failing that
/// from its last snapshot. Throws Error (bad input) if there is neither, or if that flow does not overlap the
/// domain.
Simulation start_simulation(const Job& job, const Progress& progress);

/// For each axis, where each point of a grid lies in a field that holds only some of them; -1 if it does not.
using PointSlots = std::array<std::vector<int>, 3>;

/// Linear between the nearest fluid cells, and constant beyond the edges. At rest where no fluid is near.
/// Without slots the field holds the whole grid.
FlowSample interpolate(const PlacedField& earlier, Vec3 position, double pressure_level,
                       const PointSlots& slots = {});

}  // namespace ostro
