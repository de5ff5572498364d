// Reads a scalar on the faces of the boundaries.
#pragma once

#include "solver/transport/scalar_field.hpp"

namespace ostro {

/// The job's flows and its nodes' states must be up to date.
std::vector<SurfaceReading> read_surfaces(const DeviceMesh& mesh, const ScalarField& scalar,
                                          const TransportJob& job);

}  // namespace ostro
