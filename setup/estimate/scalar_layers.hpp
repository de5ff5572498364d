// The layer through which a surface exchanges heat or a species with the fluid. Its thickness is a length
// over the mean Nusselt number on that length.
#pragma once

#include "setup/estimate/flow_estimate.hpp"
#include "setup/estimate/scalar_inputs.hpp"

namespace ostro {

/// A diameter, or else the longest side that does not run right through the domain.
double size_of_surface(const Case& flow, const ScalarSurface& surface);

/// `difference` is the surface's temperature over the fluid's, which may drive a flow along it.
double scalar_layer_thickness(const Case& flow, const FlowEstimate& estimate, const ScalarSurface& surface,
                              double diffusivity, double difference);

}  // namespace ostro
